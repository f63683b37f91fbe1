import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { options, peers, python } from "./setting.js";

const LIST = "gld/version-folders.txt";

/** No country of GLD starts with Q, which leaves room for eleven copies of them all. */
const madeUpCountry = (index) => `Q${String.fromCharCode(65 + Math.floor(index / 26), 65 + (index % 26))}`;

/** GLD's folders, and copies of them under made-up countries, so that surveys, slots and series keep their shape. */
function foldersOf(times) {
  const real = readFileSync(join(peers, "..", LIST), "utf8")
    .trim()
    .split("\n");
  const countries = [...new Set(real.map((path) => path.slice(0, 3)))];
  const copies = Array.from({ length: times - 1 }, (_, copy) =>
    real.map((path) =>
      path.replace(/(?<=^|\/)[A-Z]{3}/g, (code) => madeUpCountry(copy * countries.length + countries.indexOf(code))),
    ),
  );
  return [real, ...copies].flat();
}

/** A library of `times` as many versions as GLD has, with 200 rows each. It is kept between runs. */
export function library(times) {
  const path = join(options.dir, `library-${times}`);
  if (existsSync(path)) return path;
  console.error(`Making ${path}`);

  // make_library.py reads the list that lies beside its own folder.
  const work = `${path}.part`;
  rmSync(work, { recursive: true, force: true });
  mkdirSync(join(work, "gld"), { recursive: true });
  writeFileSync(join(work, LIST), foldersOf(times).join("\n"));
  symlinkSync(peers, join(work, "peers"));
  execFileSync(python, ["-B", join(work, "peers/make_library.py"), join(work, "library")]);
  renameSync(join(work, "library"), path);
  rmSync(work, { recursive: true });
  return path;
}

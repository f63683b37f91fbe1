import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderLibrary } from "@/lib/adapters/library/folder/folder-library";
import { withDatabase } from "@/tests/support/database";
import { named, README } from "@/tests/support/library";
import { scratch } from "@/tests/support/scratch";
import { makeWorld } from "@/tests/support/world";

const database = withDatabase();
const V1 = named("KEN_2016_LFS");
const OUTSIDE = "Not the library's";

function replace(path: string, make) {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(dirname(path), { recursive: true });
  make(path);
}
const linkTo = (target) => (path) => symlinkSync(target, path);
const pipe = (path) => execFileSync("mkfifo", [path]);

/** A library with one file, and a folder outside it that has a file of the same name. */
function twoFolders() {
  const [root, outside] = [scratch(), scratch()];
  mkdirSync(join(root, "KEN/S"), { recursive: true });
  mkdirSync(join(outside, "S"));
  writeFileSync(join(root, "KEN/S/a.txt"), "Inside");
  writeFileSync(join(outside, "S/a.txt"), OUTSIDE);
  const swaps = {
    "a link in its place": () => replace(join(root, "KEN/S/a.txt"), linkTo(join(outside, "S/a.txt"))),
    "a link in place of a folder above it": () => replace(join(root, "KEN"), linkTo(outside)),
    "a pipe in its place": () => replace(join(root, "KEN/S/a.txt"), pipe),
  };
  return { root, outside, swaps, library: folderLibrary(root) };
}

const textOf = async ({ path }) => readFileSync(path, "utf8");

test("only links to files inside the library are followed, and the library may itself be a link", async () => {
  const { root, outside } = twoFolders();
  const refused = {
    "file-outside": linkTo(join(outside, "S/a.txt")),
    "by-dots": linkTo(`../${outside.split("/").at(-1)}/S/a.txt`),
    "by-another-link": linkTo("file-outside"),
    "folder-outside": linkTo(outside),
    "folder-above": linkTo("."),
    loop: linkTo("loop"),
    nowhere: linkTo("gone"),
    device: linkTo("/dev/zero"),
    pipe,
    "to-pipe": linkTo("pipe"),
  };
  for (const [name, make] of Object.entries(refused)) make(join(root, name));
  symlinkSync("KEN/S/a.txt", join(root, "inside"));
  symlinkSync(root, join(outside, "library"));
  const library = folderLibrary(join(outside, "library"));

  const { files, unreadable } = await library.list();
  expect(unreadable.map(({ path }) => path).sort()).toEqual(Object.keys(refused).sort());
  for (const { reason } of unreadable) expect(reason).toMatch(/^it is a (link|pipe)/);
  expect(await Promise.all(files.map((file) => library.withLocalCopy(file, textOf)))).toEqual(["Inside", "Inside"]);
  expect((await library.list("folder-outside/S")).files).toEqual([]);
});

describe.for(["a link in its place", "a link in place of a folder above it", "a pipe in its place"])(
  "with %s",
  (swap) => {
    test("a listed file is not lent", async () => {
      const { library, swaps } = twoFolders();
      const [file] = (await library.list()).files;
      swaps[swap]();
      const read = [];
      await expect(library.withLocalCopy(file, async (copy) => read.push(copy))).rejects.toMatchObject({
        code: "FILE_CHANGING",
      });
      expect(read).toEqual([]);
    });

    test.runIf(process.platform === "linux")(
      "a file on loan is still the one that is read, and the loan fails",
      async () => {
        const { library, swaps } = twoFolders();
        const [file] = (await library.list()).files;
        let text;
        const loan = library.withLocalCopy(file, async (copy) => (swaps[swap](), (text = await textOf(copy))));
        await expect(loan).rejects.toMatchObject({ code: "FILE_CHANGING" });
        expect(text).toBe("Inside");
      },
    );
  },
);

test("nothing that a link leads out to is ingested, read as evidence, offered as metadata or deposited", async () => {
  const world = makeWorld(database);
  const outside = scratch();
  const secret = join(outside, "secret.txt");
  writeFileSync(secret, OUTSIDE);
  const other = world.library.add(named("GHA_2017_GLSS"));
  renameSync(world.library.dataFileOf(other), join(outside, "data.dta"));
  symlinkSync(join(outside, "data.dta"), world.library.dataFileOf(other));
  const folder = world.library.folderOf(world.library.add(V1));
  const linked = [README, `Programs/${V1}_ALL.do`, "Data/Additional Data/more.txt", "Doc/Technical/notes.txt"];
  for (const path of linked) replace(join(folder, path), linkTo(secret));
  symlinkSync(outside, join(folder, "Doc/Questionnaires"));
  symlinkSync(secret, join(world.library.root, "survey-metadata.xlsx"));

  await world.takeIn();
  expect([(await world.record(other)).ingested, await world.marks("all")]).toEqual([false, {}]);
  expect(await world.db.version.findUnique({ where: { name: V1 } })).toMatchObject({ readmes: [], programPath: null });
  expect(await world.db.setting.count({ where: { key: "library-workbook" } })).toBe(0);
  expect(await world.db.strayFolder.count({ where: { reason: { contains: "it is a link" } } })).toBe(7);

  await world.approve(V1, "Confidential", "Its README cannot be read");
  // Any of the links might hide a README, so nothing is drafted until they have gone.
  expect(await world.draft(V1)).toMatchObject({ digest: null, problem: expect.stringContaining("could not be read") });
  expect(world.deposits()).toEqual([]);

  for (const path of [...linked, "Doc/Questionnaires"]) rmSync(join(folder, path));
  const { status, files } = await world.deposit(V1);
  expect([status, files.map(({ fileName }) => fileName)]).toEqual(["PUBLISHED", [`${V1}_ALL.dta`]]);
});

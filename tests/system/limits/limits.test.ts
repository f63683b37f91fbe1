import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { callLimits } from "./call-limits";
import { libraryLimits } from "./library-limits";
import { tableLimits } from "./table-limits";

/** Linux counts all that a process can write to against this, Buffers and stacks as well as the heap. */
const MEMORY_KIB = 640 * 1024;
/** Of the processor's time, for all attempts together, which a busy machine does not use up. */
const CPU_SECONDS = 90;

describe.skipIf(process.platform !== "linux")("under a memory cap", () => {
  let outcomes, stderr;
  const outcomeOf = (name) => outcomes.get(name) ?? `not reached: ${stderr}`;

  beforeAll(async () => {
    const cwd = mkdtempSync(join(tmpdir(), "gld-test-"));
    symlinkSync(resolve("node_modules"), join(cwd, "node_modules"));
    const entryPoints = [join(import.meta.dirname, "try-limits.ts")];
    const outfile = join(cwd, "try-limits.mjs");
    await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", packages: "external" });

    // Neither V8 nor glibc can see the cap, so they are told to give back what is no longer used.
    const env = { ...process.env, MALLOC_ARENA_MAX: "1", MALLOC_MMAP_THRESHOLD_: "131072" };
    const capped = `ulimit -d ${MEMORY_KIB} && ulimit -t ${CPU_SECONDS} && exec "$0" --max-old-space-size=256 --expose-gc "$1"`;
    const child = spawnSync("sh", ["-c", capped, process.execPath, outfile], { cwd, env, encoding: "utf8" });
    outcomes = new Map(
      child.stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    );
    stderr = `${child.signal} ${child.stderr}`;
    return () => rmSync(cwd, { recursive: true });
  }, 600_000);

  test("a file that cannot even be read whole is refused by name", () => {
    expect(outcomeOf("a gigabyte, read whole")).toMatch(/^failed: .*allocation failed/);
    expect(outcomeOf("a gigabyte, imported")).toMatch(/^refused: huge.csv is larger than 8.0 MB/);
  });

  test.for([...libraryLimits, ...tableLimits, ...callLimits])("$what: at most $edge", ({ what, says, onlyPast }) => {
    expect(outcomeOf(`${what} past the edge`)).toMatch(new RegExp(`^refused: .*${says.source}`));
    if (!onlyPast) expect(outcomeOf(`${what} at the edge`)).toBe("accepted");
  });
});

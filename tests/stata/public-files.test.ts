import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { convertFile } from "@/lib/lake/convert-file";
import { runDeltaRs } from "../support/delta";
import { describeWith, shared } from "../support/outside";
import { scratch } from "../support/scratch";

const pathOf = (name: string) => shared("stata/files", name);
const isTooOld = (name: string) => [102, 103].includes(readFileSync(pathOf(name))[0]);

describeWith(["shared", "peers"], "the public Stata files", () => {
  test("come out as pandas reads them, in every value, NULL and comment", async () => {
    const dir = scratch();
    const names = readdirSync(shared("stata/files")).filter((name) => !isTooOld(name));
    for (const name of names) await convertFile(pathOf(name), join(dir, name));
    const script = `
import warnings
warnings.simplefilter("ignore")
sys.path.insert(0, args["peers"])
from check_delta import problems
found = {name: list(problems(dta, table, None)) for name, dta, table in args["files"]}
result = {name: differences for name, differences in found.items() if differences}`;
    const files = names.map((name) => [name, pathOf(name), join(dir, name)]);

    expect(names.length).toBeGreaterThan(100);
    expect(await runDeltaRs(script, { peers: shared("peers"), files })).toEqual({});
  });

  test("of releases 102 and 103 are refused by name", async () => {
    const names = readdirSync(shared("stata/files")).filter(isTooOld);
    expect(names.length).toBeGreaterThan(0);
    for (const name of names) {
      await expect(convertFile(pathOf(name), scratch())).rejects.toThrow(/file format 10[23], which cannot be read/);
    }
  });
});

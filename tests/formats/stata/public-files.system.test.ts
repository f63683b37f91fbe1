import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { convertFile } from "@/lib/adapters/lake/local/convert-file";
import { readTable, runDeltaRs } from "@/tests/support/delta";
import { describeWith, shared } from "@/tests/support/outside";
import { scratch } from "@/tests/support/scratch";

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

  test("and so do files that pandas itself writes, in each release and byte order", async () => {
    const dir = scratch();
    const script = `
import pandas as pd
frame = pd.DataFrame({"n": [1.5, None], "code": ["a", ""], "note": ["text " * 9, ""], "kind": pd.Categorical(["x", "y"])})
result = [f"{args}/{release}-{order}.dta" for release in (114, 117, 118, 119) for order in ("little", "big")]
for path in result:
    release, order = os.path.basename(path)[:-4].split("-")
    options = {"convert_strl": ["note"]} if release != "114" else {}
    frame.to_stata(path, version=int(release), byteorder=order, write_index=False, **options)`;
    for (const path of await runDeltaRs(script, dir)) {
      await convertFile(path, `${path}.table`);
      expect(await readTable(`${path}.table`)).toEqual([
        { n: 1.5, code: "a", note: "text ".repeat(9), kind: 0 },
        { n: null, code: "", note: "", kind: 1 },
      ]);
    }
  });

  test("of releases 102 and 103 are refused by name", async () => {
    const names = readdirSync(shared("stata/files")).filter(isTooOld);
    expect(names.length).toBeGreaterThan(0);
    for (const name of names) {
      await expect(convertFile(pathOf(name), scratch())).rejects.toThrow(/file format 10[23], which cannot be read/);
    }
  });
});

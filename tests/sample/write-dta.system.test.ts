import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeDta } from "@/lib/sample/write-dta";
import { describeWith } from "@/tests/support/outside";
import { scratch } from "@/tests/support/scratch";
import { readWithPandas } from "./read-with-pandas";

describeWith(["peers"], "pandas", () => {
  test("reads back every value and label", () => {
    const valueLabels = { [-127]: "refused", 100: "très" };
    const columns = [
      { name: "b", type: "byte", label: "Años", valueLabels, values: [-127, 100, null] },
      { name: "i", type: "int", values: [-32767, 32740, null] },
      { name: "l", type: "long", values: [-2147483647, 2147483620, null] },
      { name: "f", type: "float", values: [-0.5, 1.25, null] },
      { name: "d", type: "double", values: [0.1, -1e300, null] },
      { name: "s", type: "str", values: ["กรุงเทพ", "a", ""] },
    ];
    const path = join(scratch(), "a.dta");
    writeFileSync(path, encodeDta(columns, "Données"));

    expect(readWithPandas(path)).toEqual([
      {
        label: "Données",
        labels: Object.fromEntries(columns.map(({ name, label = "" }) => [name, label])),
        valueLabels: { b: valueLabels },
        rows: [0, 1, 2].map((row) => Object.fromEntries(columns.map(({ name, values }) => [name, values[row]]))),
      },
    ]);
  });
});

import { expect, test } from "vitest";
import { encodeDta } from "@/lib/sample/write-dta";

test("the map points at each section and at the end of the file", () => {
  const file = encodeDta([{ name: "a", type: "str", values: [] }]);
  const map = file.indexOf("<map>") + "<map>".length;
  const offsets = Array.from({ length: 14 }, (_, entry) => Number(file.readBigUInt64LE(map + 8 * entry)));
  expect(offsets.map((offset) => /^<(.*?)>/.exec(file.toString("latin1", offset))?.[1] ?? "end").join(" ")).toBe(
    "stata_dta map variable_types varnames sortlist formats value_label_names variable_labels characteristics " +
      "data strls value_labels /stata_dta end",
  );
  expect(offsets.at(-1)).toBe(file.length);
});

test.each([
  ["a missing code", "byte", [101]],
  ["a fraction", "int", [1.5]],
  ["text among numbers", "double", ["1"]],
  ["a number among texts", "str", [1]],
  ["an overlong text", "str", ["a".repeat(2046)]],
  ["an extra row", "byte", [1, 2]],
])("%s is refused, naming the column", (_, type, values) => {
  const first = { name: "id", type: "byte", values: [1] };
  expect(() => encodeDta([first, { name: "odd", type, values }])).toThrow("odd");
});

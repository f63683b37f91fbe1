import fc from "fast-check";
import { expect, test } from "vitest";
import { filledDown, fromClipboardText, pasted, toClipboardText } from "@/app/(pages)/metadata/range";

const axes = { rows: ["1", "2", "3", "4"], columns: ["A", "B"] };
const written = (values) => values?.map(({ row, column, value }) => `${column}${row}=${value}`).join(" ");

test.for([
  [
    "a range, with Excel's last line end",
    "a\tb\r\nc\t\r\n",
    [
      ["a", "b"],
      ["c", ""],
    ],
  ],
  ["a cell with a line break", '"one\ntwo ""2"""\tb\r\n', [['one\ntwo "2"', "b"]]],
  ["quotes that belong to the text", '"Labour" survey\t"ENOE"\r\n', [['"Labour" survey', '"ENOE"']]],
  ["a quote that is never closed", '"Labour\r\nForce\r\n', [['"Labour'], ["Force"]]],
  ["both kinds of quote at once", '"one\ntwo"\t"ENOE"\t"open\r\n', [["one\ntwo", '"ENOE"', '"open']]],
  ["an empty cell in a column", "a\r\n\r\nc\r\n", [["a"], [""], ["c"]]],
  ["one empty cell", "\r\n", [[""]]],
])("pasting %s", ([, text, block]) => expect(fromClipboardText(text)).toEqual(block));

test("any text can be pasted, and a copy pastes back as it was", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "é", " ", '"', "\n", "\t", "\r") });
  fc.assert(
    fc.property(text, (any) => fromClipboardText(any).length > 0),
    { seed: 5, numRuns: 2000 },
  );
  const cell = fc.string({ unit: fc.constantFrom("a", "é", " ", '"', "\n") }).map((value) => `x${value}`);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(cell, cell), { minLength: 1 }),
      (block) => void expect(fromClipboardText(toClipboardText(block))).toEqual(block),
    ),
    { seed: 5 },
  );
});

test("a copied formula is text for Excel", () => expect(toClipboardText([["=A1", "b"]])).toBe("'=A1\tb"));

test.for([
  ["a block goes in at the corner", { rows: ["2"], columns: ["A"] }, [["a", "b"], ["c"]], "A2=a B2=b A3=c B3="],
  ["one value fills the range", { rows: ["1", "2"], columns: ["B"] }, [["a"]], "B1=a B2=a"],
  ["a block that runs off the grid is not cut", { rows: ["4"], columns: ["A"] }, [["a"], ["b"]], undefined],
])("%s", ([, range, block, expected]) => expect(written(pasted(axes, range, block)?.values)).toBe(expected));

test.for([
  [["2", "3"], "A2=of 2 A3=of 2"],
  [["3"], "A3=of 2"],
  [["1"], ""],
])("filling down rows %j", ([rows, expected]) => {
  expect(written(filledDown(axes, { rows, columns: ["A"] }, ({ row }) => `of ${row}`))).toBe(expected);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { comparePrograms } from "@/lib/features/quality/changes/program-changes";

const numbered = (count, word = "line") => Array.from({ length: count }, (_, i) => `${word} ${i + 1}`);

test("a changed line stands beside what it replaced, among two lines on each side", () => {
  const before = numbered(20);
  const { passages, added, removed } = comparePrograms(before.join("\n"), before.toSpliced(9, 1, "a", "b").join("\n"));
  expect([removed, added]).toEqual([1, 2]);
  expect(passages.map((pairs) => pairs.map(({ before, after }) => `${before?.number} ${after.text}`))).toEqual([
    ["8 line 8", "9 line 9", "10 a", "undefined b", "11 line 11", "12 line 12"],
  ]);
});

test("line endings and spaces at the end are no change", () => {
  expect(comparePrograms("a \r\nb\rc\r\n\r\n", "a\nb\nc").passages).toEqual([]);
});

test("programs with too many differences are still shown, and said to be roughly aligned", () => {
  const [before, after] = ["old", "new"].map((word) => ["start", ...numbered(2000, word), "end"].join("\n"));
  expect(comparePrograms(before, after)).toMatchObject({ isRough: true, added: 2000, removed: 2000 });
});

test("each side is its whole program, and unchanged lines are equal", () => {
  const program = fc.array(fc.constantFrom("a", "b", "c"));
  const property = fc.property(program, program, (before, after) => {
    const { lines } = comparePrograms(before.join("\n"), after.join("\n"));
    for (const [side, texts] of Object.entries({ before, after }))
      expect(lines.flatMap((pair) => pair[side] ?? [])).toEqual(texts.map((text, i) => ({ text, number: i + 1 })));
    for (const pair of lines) if (!pair.isChanged) expect(pair.before.text).toBe(pair.after.text);
  });
  fc.assert(property, { seed: 17 });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { Column } from "@/lib/features/quality/profile/column";
import { KeyTable, NO_KEY } from "@/lib/features/quality/profile/key-table";
import { countCodes, Masks } from "@/lib/features/quality/profile/masks";
import { cellOf, ROUND_NUMBERS } from "@/lib/features/quality/profile/amount-totals";
import { columnOfValues } from "@/lib/formats/parquet/column";

const SEEDED = { seed: 20, numRuns: 300 };
const where = (values, test) => values.flatMap((value, row) => (test(value, row) ? [row] : []));

// Around the sizes of a vector, and of the table that fits in one.
const coded = fc.constantFrom(1, 2, 16, 17, 128, 129, 700).chain((entries) =>
  fc.record({
    passes: fc.array(fc.integer({ min: 0, max: 1 }), { minLength: entries, maxLength: entries }),
    codes: fc.array(fc.nat(entries - 1), { minLength: 1, maxLength: 300, size: "max" }),
  }),
);

test("masks choose the rows that a plain loop would", () => {
  fc.assert(
    fc.property(coded, ({ passes, codes }) => {
      const masks = new Masks(codes.length);
      const at = masks.codes(Uint16Array.from(codes));
      const spread = (passes) =>
        masks.spread({ chosen: Uint8Array.from(passes), count: where(passes, Boolean).length }, () => at);
      const isChosen = (code) => passes[code] === 1;
      const isThird = (code) => code % 3 === 0;
      const [chosen, thirds] = [spread(passes), spread(passes.map((_, entry) => Number(isThird(entry))))];
      const rowsOf = (mask) => [...masks.list(mask)];

      expect(rowsOf(chosen)).toEqual(where(codes, isChosen));
      expect(rowsOf(masks.not(chosen))).toEqual(where(codes, (code) => !isChosen(code)));
      expect(rowsOf(masks.both(chosen, thirds))).toEqual(where(codes, (code) => isChosen(code) && isThird(code)));
      expect(masks.count(masks.either(chosen, thirds))).toBe(
        where(codes, (code) => isChosen(code) || isThird(code)).length,
      );
      expect([...countCodes(Uint16Array.from(codes), passes.length)]).toEqual(
        passes.map((_, entry) => where(codes, (code) => code === entry).length),
      );
    }),
    SEEDED,
  );
});

test("a key table numbers each different value of a scope as it is first seen, across row groups", () => {
  // They differ only at the end, on both sides of a word's and a vector's length.
  const value = fc.tuple(fc.nat(20), fc.constantFrom("", "a", "b", "é", "\0")).map(([n, end]) => "x".repeat(n) + end);
  const group = fc.array(fc.tuple(value, fc.nat(2)), { minLength: 1, maxLength: 150, size: "max" });
  // A file that is sorted, wholly or at first, takes another way.
  const inOrder = ([a, scopeOfA], [b, scopeOfB]) =>
    scopeOfA - scopeOfB ||
    Buffer.byteLength(a) - Buffer.byteLength(b) ||
    Buffer.compare(Buffer.from(a), Buffer.from(b));
  fc.assert(
    fc.property(fc.array(group, { maxLength: 4 }), fc.nat(600), (unsorted, sortedRows) => {
      const all = unsorted.flat();
      all.unshift(...all.splice(0, sortedRows).sort(inOrder));
      const groups = unsorted.map(({ length }) => all.splice(0, length));
      const table = new KeyTable(groups.flat().length, 1 << 20);
      const known = new Map();
      const keyOf = (name) => known.get(name) ?? known.set(name, known.size).get(name);
      for (const rows of groups) {
        const column = new Column(
          columnOfValues(
            "string",
            rows.map(([text]) => text),
          ),
        );
        expect([
          ...table.keysOf(
            column,
            Int32Array.from(rows, ([, scope]) => scope),
          ),
        ]).toEqual(rows.map(([text, scope]) => (text === "" ? NO_KEY : keyOf(`${scope} ${text}`))));
      }
      expect([table.size, table.overflowed]).toEqual([known.size, false]);
    }),
    SEEDED,
  );
});

test("a number's cell is at a round number, or between the two around it", () => {
  const number = fc.oneof(
    fc.double({ noNaN: true }),
    fc.integer({ min: -20_000, max: 20_000 }).map((n) => n / 8),
  );
  fc.assert(
    fc.property(number, (value) => {
      const cell = cellOf(value);
      if (cell % 2 === 0) return ROUND_NUMBERS[cell / 2] === value;
      return !(ROUND_NUMBERS[(cell - 1) / 2] >= value || ROUND_NUMBERS[(cell + 1) / 2] <= value);
    }),
    { ...SEEDED, numRuns: 5000 },
  );
  expect([0.000123, 0.07, 1.1, 2019, 45_600, 1e17].filter((round) => cellOf(round) % 2 !== 0)).toEqual([]);
});

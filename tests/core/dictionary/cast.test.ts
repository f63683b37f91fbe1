import fc from "fast-check";
import { expect, test } from "vitest";
import { cast, LOST } from "@/lib/core/dictionary/cast";

test.each([
  [12, 12],
  [-0, 0],
  [-2_147_483_648, -2_147_483_648],
  [2_147_483_648, LOST],
  [3e10, LOST],
  [2.7, LOST],
  [0.5, LOST],
  [" 12 ", 12],
  ["+007", 7],
  ["1.0", 1],
  ["1.", 1],
  ["1e2", 100],
  ["1.7", LOST],
  ["1.00000000000000000001", LOST],
  ["1e-400", LOST],
  ["0x1A", LOST],
  ["1,000", LOST],
  ["11 - Name", LOST],
  [".", LOST],
  ["-", LOST],
  ["", null],
  ["  ", null],
  [null, null],
])("%o as an integer is %o", (value, expected) => expect(cast(value, "integer")).toBe(expected));

test.each([
  [Math.fround(0.1), 0.10000000149011612],
  ["0.1", 0.1],
  ["-.50", -0.5],
  ["9007199254740992", 2 ** 53],
  ["9007199254740993", LOST],
  ["0.12345678901234567890123", LOST],
  ["1e999", LOST],
  ["Infinity", LOST],
  ["NaN", LOST],
])("%o as a double is %o", (value, expected) => expect(cast(value, "double")).toBe(expected));

test.each([
  [12_345_678, false, "12345678"],
  [-0, false, "0"],
  [1e16, false, "10000000000000000"],
  [2 ** 70, false, "1180591620717411303424"],
  [0.1, false, "0.1"],
  [1.5e-7, false, "0.00000015"],
  [Math.fround(0.1), true, "0.1"],
  [Math.fround(0.1), false, "0.10000000149011612"],
  [Math.fround(123_456_789), true, "123456792"],
  [" 01 ", false, " 01 "],
  ["", false, null],
])("%o, single precision %s, as text is %o", (value, isFloat, expected) => {
  expect(cast(value, "string", isFloat)).toBe(expected);
});

test("any number becomes plain digits that read back as that number", () => {
  const finite = { noNaN: true, noDefaultInfinity: true };
  fc.assert(
    fc.property(fc.double(finite), fc.float(finite), (double, float) => {
      const [doubleText, floatText] = [cast(double, "string"), cast(float, "string", true)];
      expect(`${doubleText} ${floatText}`).toMatch(/^-?\d+(\.\d+)? -?\d+(\.\d+)?$/);
      expect(cast(doubleText, "double")).toBe(double + 0);
      expect(Math.fround(Number(floatText))).toBe(float + 0);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

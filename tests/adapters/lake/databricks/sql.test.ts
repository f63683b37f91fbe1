import fc from "fast-check";
import { expect, test } from "vitest";
import { identifier, literal } from "@/lib/adapters/lake/databricks/sql";
import { texts } from "./awkward-texts";

test.each([
  ["it's", String.raw`'it\'s'`],
  ["C:\\new\\", String.raw`'C:\\new\\'`],
  ["${env:HOME}", String.raw`'\u0024{env:HOME}'`],
  ["two\nlines", String.raw`'two\u000alines'`],
])("%j is written %s", (text, written) => expect(literal(text)).toBe(written));

test("a literal ends only at its end, and holds nothing that Spark substitutes", () => {
  const check = (text) => void expect(literal(text)).toMatch(/^'([^'\\$\p{Cc}]|\\['\\]|\\u00[\da-f]{2})*'$/u);
  fc.assert(fc.property(texts, check), { seed: 1 });
});

test("a name has its backticks doubled, and is refused where no quoting would keep it", () => {
  expect(identifier("a`b.'$c")).toBe("`a``b.'$c`");
  expect(() => identifier("${env:HOME}")).toThrow("cannot be a name");
});

import { expect, test } from "vitest";
import { countryName } from "@/lib/record/country-name";

test.each([
  ["THA", "Thailand"],
  ["TZA", "Tanzania"],
  ["TUR", "Türkiye"],
  ["COD", "Democratic Republic of the Congo"],
  ["COG", "Republic of the Congo"],
  ["XKX", "Kosovo"],
  ["ZZZ", "ZZZ"],
])("%s is %s", (code, name) => {
  expect(countryName(code)).toBe(name);
});

import { expect, test } from "vitest";
import { countryName, isCountry } from "@/lib/core/names/country-name";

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

test("a country is known by its three letters only", () => {
  const codes = ["THA", "tha", "XKX", "ZZZ", "TH", "764", "Thailand", ""];
  expect(codes.filter(isCountry)).toEqual(["THA", "tha", "XKX"]);
});

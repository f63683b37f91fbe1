import { expect, test } from "vitest";
import { documentationUrl } from "@/lib/features/publishing/catalog-record/documentation-link";

const ROOT = "https://github.com/worldbank/gld/tree/main/Support/B%20-%20Country%20Survey%20Details";
const folders = [
  ...["ALB", "ALB/utilities", "BLZ", "MNE", "MNE/utilities", "IDN/SAKERNAS", "MEX/ENOE", "SOM/HBS", "TZA/ILFS"],
  ...["IND/EUS", "IND/PLFS 2017 - 2024", "IND/PLFS 2025 - current", "NER/E123", "NER/E123_Niamey"],
];

test.each([
  ["IND", "PLFS", { year: 2024 }, "IND/PLFS%202017%20-%202024"],
  ["IND", "PLFS", { year: 2031 }, "IND/PLFS%202025%20-%20current"],
  ["IND", "PLFS", { year: 2016 }, "IND"],
  ["IND", "PLFS", {}, "IND"],
  ["IND", "PLFS", { alias: "PLFS 2017 - 2024", year: 2025 }, "IND/PLFS%202017%20-%202024"],
  ["IND", "URBAN", { alias: "plfs", year: 2017 }, "IND/PLFS%202017%20-%202024"],
  ["IDN", "Sakernas", { alias: "" }, "IDN/SAKERNAS"],
  ["NER", "E123-NIAMEY", {}, "NER/E123_Niamey"],
  ["MEX", "ENOEN", { alias: "ENOE" }, "MEX/ENOE"],
  ["SOM", "SIHBS", { alias: "hbs" }, "SOM/HBS"],
  ["ALB", "LFS", {}, "ALB"],
  ["BLZ", "LFS", {}, "BLZ"],
  ["MNE", "LFS", {}, "MNE"],
  ["TZA", "ILFS-ZNZ", {}, "TZA/ILFS"],
])("%s %s with %j is documented in %s", (country, survey, rest, path) => {
  expect(documentationUrl(folders, { country, survey, ...rest })).toBe(`${ROOT}/${path}`);
});

test.each([
  ["a survey with no folder", { country: "MEX", survey: "ENOEN" }],
  ["a country with no folder", { country: "THA", survey: "LFS" }],
  ["a mistyped alias", { country: "MEX", survey: "ENOE", alias: "ENEO" }],
  ["an alias in another country", { country: "ALB", survey: "LFS", alias: "ENOE" }],
])("%s gets no link", (_, survey) => {
  expect(documentationUrl(folders, survey)).toBeNull();
});

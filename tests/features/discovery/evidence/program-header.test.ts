import { expect, test } from "vitest";
import { suggestMetadata } from "@/lib/features/discovery/evidence/program-header";

const tagged = (tag, value) => suggestMetadata(`/*\n<_${tag}_>\t\t${value}\t</_${tag}_>\n<_Currency_> Baht\n*/`);

test("a header gives its three values, whether or not its tags are closed", () => {
  const program = [
    "<_Survey Title_>   [Enquête Nationale\r\n * sur l'Emploi] </_Survey Titel_>",
    "<_source\u00A0of dataset_> Haut-Commissariat au Plan",
    "<_Geographic coverage_> Whole country, except nomads",
    "-----------------------------------------------*/ use raw.dta",
  ].join("\r\n");
  expect(suggestMetadata(program)).toEqual({
    survey_extended: "Enquête Nationale sur l'Emploi",
    producers_name: "Haut-Commissariat au Plan",
    geog_coverage: "Whole country, except nomads",
  });
  expect(suggestMetadata("use raw.dta, clear")).toEqual({});
});

test.each([
  ["Labour Force Survey 2021 Q2", "Labour Force Survey"],
  ["2019-20 Periodic Labour Force Survey (PLFS)", "Periodic Labour Force Survey (PLFS)"],
  ["Labour Force Survey, 2nd Quarter of 2014", "Labour Force Survey"],
  ["Labour Force Survey (LFS 2018/2019)", "Labour Force Survey (LFS)"],
  ["Labour Force Survey (2018Q1)", "Labour Force Survey"],
  ["Labour Force Survey - 2018 - Zanzibar", "Labour Force Survey - Zanzibar"],
  ["Encuesta de Hogares de 2015", "Encuesta de Hogares"],
  ["Labour Force Survey [YYYY]", "Labour Force Survey"],
  ["Quarterly Labour Force Survey [Title of survey]", "Quarterly Labour Force Survey"],
  ["Enquête 1-2-3", "Enquête 1-2-3"],
])("the title %j is offered as %j", (value, title) => {
  expect(tagged("Survey Title", value)).toEqual({ survey_extended: title });
});

test.each([
  ["Source of dataset", "[Statistics South Africa]", { producers_name: "Statistics South Africa" }],
  ["Source of dataset", "INEGI (https://inegi.example.org/enoe)", { producers_name: "INEGI" }],
  [
    "Source of dataset",
    "National Statistical Office of Malawi",
    { producers_name: "National Statistical Office of Malawi" },
  ],
  ["Geographic coverage", "Urban areas of Niamey", { geog_coverage: "Urban areas of Niamey" }],
])("%s %j is offered", (tag, value, suggestions) => {
  expect(tagged(tag, value)).toEqual(suggestions);
});

test.each([
  ...["", "[]", "N/A", "[n.a.]", "Not specified", "[Title of survey]", "2019", "EnquÃªte", "Enqu\uFFFDte"].map(
    (value) => ["Survey Title", value],
  ),
  ...[
    "NSO",
    "[Source of data, e.g. NSO]",
    "National Statistics Office website",
    "https://example.org/catalog/12",
    "stats.example.gov",
    "Available at https://example.org",
    "Shared with the Jobs Group by the poverty team",
    "Statistics Agency, for World Bank staff only",
    "jdoe@example.org",
    "Z:\\GLD\\raw",
  ].map((value) => ["Source of dataset", value]),
  ...[
    "Province",
    "National",
    "Admin 1 level",
    "National, urban/rural and regional",
    "NUTS2",
    "[To what level is data significant]",
  ].map((value) => ["Geographic coverage", value]),
])("%s %j is not offered", (tag, value) => {
  expect(tagged(tag, value)).toEqual({});
});

test.each([" ", "\n", "[", "<", "2019 ", "a.", "<_Survey Title_"])("a megabyte of %j gives nothing", (unit) => {
  expect(suggestMetadata(`<_Survey Title_>${unit.repeat(1_000_000 / unit.length)}`)).toEqual({});
});

import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { defaultRecordSettings } from "@/lib/core/catalog-record/record-settings";
import { catalogPage } from "@/lib/features/publishing/catalog-record/catalog-page";
import { filledIn, nodesOf, QUARTER, recordOf } from "./a-record";

const fieldsOf = (record) => catalogPage(record).sections.flatMap(({ fields }) => fields);

test("every value of the record is on the page", () => {
  // A value of its own for each setting, so that one cannot stand in for another.
  const settings = Object.fromEntries(Object.keys(defaultRecordSettings).map((name) => [name, `<${name}>`]));
  const record = recordOf("GEO_2017-2023_LFS-Panel_V02_M_V10_A_GLD", { ...filledIn, settings });
  const shown = fieldsOf(record)
    .map(({ label, value }) => `${label} ${value}`)
    .join("\n");
  expect(nodesOf(record).filter(({ value }) => typeof value === "string" && !shown.includes(value))).toEqual([]);
  expect(catalogPage(record).title).toBe(record.study_desc.title_statement.title);
});

test("a field that the record leaves out is not on the page", () => {
  const labels = (facts) => fieldsOf(recordOf(QUARTER, facts)).map(({ label }) => label);
  const bare = labels({ changeNote: null });
  expect(labels(filledIn).filter((label) => !bare.includes(label))).toEqual(["What changed", "Conditions"]);
});

test("the citation is set apart, since NADA shows a visitor only the citation requirement", () => {
  const { title, fields } = catalogPage(recordOf(QUARTER, filledIn)).sections.at(-1);
  expect([title, ...fields.map(({ label }) => label)]).toEqual([
    "In the record, but not on NADA's page",
    "Citation (text)",
  ]);
});

const before = { ...filledIn, metadata: { data_access_note: "Ask" } };
const changes = [
  [{ kind: "folder" }, { name: "OTHER", country: "LAO", year: 1999, survey: "HS", master: 3 }],
  [{ kind: "readme" }, { classification: "Confidential" }],
  [{ kind: "program" }, { changeNote: "Other" }],
  [{ kind: "data" }, { householdLevel: false }],
  [{ kind: "github" }, { documentationUrl: null }],
  [{ kind: "country" }, { countryName: "Other" }],
  [{ kind: "draft" }, { date: "2027-01-01" }],
  ...["survey_extended", "producers_name", "geog_coverage", "data_access_note"].map((column) => [
    { kind: "metadata", column },
    { metadata: { ...before.metadata, [column]: "Other" } },
  ]),
  ...Object.keys(defaultRecordSettings).map((name) => [
    { kind: "setting", name },
    { settings: { ...defaultRecordSettings, [name]: "Other" } },
    name === "confidentialRestrictions" ? { classification: "Confidential" } : {},
  ]),
].map(([source, change, given = {}]) => ({ source, change, given }));

test.each(changes)("changing $source changes exactly the fields that name it", ({ source, change, given }) => {
  const old = fieldsOf(recordOf(QUARTER, { ...before, ...given }));
  const changed = fieldsOf(recordOf(QUARTER, { ...before, ...given, ...change }));
  expect(old.filter(({ value }, index) => value !== changed[index].value)).toEqual(
    old.filter(({ sources }) => sources.some((named) => isDeepStrictEqual(named, source))),
  );
});

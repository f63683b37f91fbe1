import { expect, test } from "vitest";
import { FOLDER_COLUMNS } from "@/lib/adapters/lake/stack/stack-keys";
import {
  columnFinder,
  dictionary,
  dictionaryDigest,
  dictionaryOf,
  stackColumns,
} from "@/lib/core/dictionary/dictionary";

const find = columnFinder(dictionary);

test.each([
  ["age", "age"],
  ["LStatus", "lstatus"],
  ["vocational_field", "vocational_field_orig"],
  ["subnatid7", "subnatid7"],
  ["SUBNATID12_prev", "subnatid12_prev"],
  ["gaul_adm4_code", "gaul_adm4_code"],
  ["subnatid", undefined],
  ["subnatid#", undefined],
  ["subnatid4_name", undefined],
  ["migrated_from", undefined],
  ["constructor", undefined],
])("the variable %s goes to the column %s", (variable, column) => expect(find(variable)?.name).toBe(column));

test("every name is lower case and is used once, former names included", () => {
  const names = dictionary.columns.flatMap(({ name, formerly = [] }) => [name, ...formerly]);
  expect(names.filter((name, i) => !/^[a-z][a-z\d_#]*$/.test(name) || names.indexOf(name) !== i)).toEqual([]);
});

test("the columns that come from the folder have the types that the stacks write", () => {
  expect(FOLDER_COLUMNS.map((name) => find(name)?.type)).toEqual(["string", "integer", "string", "string", "string"]);
});

test("patterned columns follow the fixed ones, once each, in the order they occurred", () => {
  const fixed = stackColumns(dictionary, []).map(({ name }) => name);
  const grown = stackColumns(dictionary, ["subnatid9", "age", "subnatid4", "subnatid9", "other"]);
  expect(grown.map(({ name }) => name)).toEqual([...fixed, "subnatid9", "subnatid4"]);
});

test("the digest follows the columns", () => {
  expect(dictionaryOf(structuredClone(dictionary.columns)).digest).toBe(dictionaryDigest);
  expect(dictionaryOf(dictionary.columns.slice(1)).digest).not.toBe(dictionaryDigest);
});

test("every line says whether its variable identifies someone", () => {
  const saying = (identifies: boolean) => dictionary.columns.filter((column) => column.identifies === identifies);
  expect(saying(true).map(({ name }) => name)).toEqual(["hhid", "pid", "psu", "ssu", "strata"]);
  expect(saying(true).length + saying(false).length).toBe(dictionary.columns.length);
});

test("marking a variable as identifying does not make the stacks stale", () => {
  expect(dictionaryOf(dictionary.columns.map((column) => ({ ...column, identifies: true }))).digest).toBe(
    dictionaryDigest,
  );
});

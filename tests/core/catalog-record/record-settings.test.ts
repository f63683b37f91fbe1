import fc from "fast-check";
import { expect, test } from "vitest";
import {
  accessPolicyOf,
  defaultRecordSettings,
  recordSettings,
  settingFields,
} from "@/lib/core/catalog-record/record-settings";
import { catalogRecord } from "@/lib/features/publishing/catalog-record/record-schema";
import { QUARTER, recordOf } from "@/tests/features/publishing/catalog-record/a-record";

const parse = (change) => recordSettings.safeParse({ ...defaultRecordSettings, ...change });

test("the defaults are valid, and the form has one field for each", () => {
  expect(parse({}).data).toEqual(defaultRecordSettings);
  expect(settingFields.map(({ name }) => name).sort()).toEqual(Object.keys(defaultRecordSettings).sort());
});

test.each(settingFields)("$name takes line breaks only if it is drawn as a text", ({ name, kind }) => {
  expect(parse({ [name]: " one\r\ntwo " }).data?.[name]).toBe(kind === "text" ? "one\ntwo" : undefined);
});

test.each([
  [{ abstract: " \n" }, "Fill this in"],
  [{ abstract: undefined }, "Fill this in"],
  [{ funder: "x".repeat(201) }, "at most 200"],
  [{ funder: "a\0b" }, "control characters"],
  [{ contactEmail: "gld" }, "email address"],
  [{ officialUsePolicy: "open" }, "licensed or public"],
  [{ idnoPattern: "DDI_WB" }, "{name} exactly once"],
  [{ idnoPattern: "{name}{name}" }, "{name} exactly once"],
  [{ idnoPattern: "a/{name}" }, "only letters"],
  [{ idnoPattern: ".{name}" }, "Do not start"],
  [{ confidentialPolicy: "public" }, "confidentialPolicy"],
])("%j is refused", (change, message) => {
  expect(parse(change).error.issues).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test("every idno pattern that is accepted gives a valid record", () => {
  const side = fc.string({ unit: fc.constantFrom(..."aZ09_-._-./é{}$"), maxLength: 3 });
  fc.assert(
    fc.property(side, side, (before, after) => {
      const { data: settings } = parse({ idnoPattern: `${before}{name}${after}` });
      fc.pre(settings !== undefined);
      expect(catalogRecord.parse(recordOf(QUARTER, { settings })).idno).toBe(before + QUARTER + after);
    }),
    { seed: 1 },
  );
});

test.each([
  ["Official Use", "licensed", "licensed"],
  ["Official Use", "public", "public"],
  ["Confidential", "public", "licensed"],
])("%s, with the policy set to %s, is %s", (classification, officialUsePolicy, policy) => {
  expect(accessPolicyOf(classification, { ...defaultRecordSettings, officialUsePolicy })).toBe(policy);
});

import { describe, expect, test } from "vitest";
import { draftBasis } from "@/lib/features/publishing/drafts/draft-basis";
import { groupKeyOf, reviewStatusOf, versionsToReview } from "@/lib/features/review/review-status";
import { mayReopenUnseen, objections } from "@/lib/features/review/rules";
import { aRestriction, aSurvey, aVersion } from "@/tests/support/survey-states";

const fresh = (adaptation, rest = {}) => aVersion(adaptation, { confirmed: null, ...rest });
const unfilled = { parsed: null, basis: "unfilled" };
const confidential = { parsed: "Confidential", readsConfidential: true };
const loss = { column: "educy", stackType: "integer", values: 2 };

describe("what makes a reason necessary", () => {
  test.for([
    ["nothing, for a filled form", {}, [], "Official Use", []],
    [
      "nothing, for a warning that only informs",
      { warnings: [{ code: "file-name-differs", message: "" }] },
      [],
      "Official Use",
      [],
    ],
    ["prose, even when it is followed", { basis: "prose" }, [], "Official Use", ["unclear-readme"]],
    ["departing from the README", {}, [], "Confidential", ["departure"]],
    [
      "an ambiguous data file",
      { warnings: [{ code: "ambiguous-data-file", message: "" }] },
      [],
      "Official Use",
      ["ambiguous-data-file"],
    ],
    ["another country in the data", { revision: { rowsOfOtherCountry: 1 } }, [], "Official Use", ["country-differs"]],
    ["a file with no rows", { revision: { rows: 0 } }, [], "Official Use", ["no-rows"]],
    [
      "a variable outside the dictionary",
      { revision: { unknownColumns: ["phone"] } },
      [],
      "Official Use",
      ["unknown-variables"],
    ],
    [
      "the same, for Confidential",
      { ...confidential, revision: { unknownColumns: ["phone"] } },
      [],
      "Confidential",
      ["unknown-variables"],
    ],
    ["another year in the data", { revision: { rowsOfOtherYear: 1 } }, [], "Official Use", ["year-differs"]],
    ["values that the stack would lose", { revision: { losses: [loss] } }, [], "Official Use", ["cast-loss"]],
    ["a sibling that reads Confidential", {}, [fresh(1, confidential)], "Official Use", ["confidential-sibling"]],
    [
      "a sibling that counts as Confidential",
      {},
      [aVersion(1, { restricted: true })],
      "Official Use",
      ["confidential-sibling"],
    ],
    ["nothing, for Confidential beside such a sibling", confidential, [fresh(1, confidential)], "Confidential", []],
    ["having been returned", { returned: { by: "Ben", reason: "Weights" } }, [], "Official Use", ["returned"]],
  ])("%s", ([, differences, siblings, classification, expected]) => {
    const version = fresh(2, differences);
    expect(objections(aSurvey([version, ...siblings]), version, classification).map(({ code }) => code)).toEqual(
      expected,
    );
  });

  test.for([{ rows: 0 }, { unknownColumns: ["phone"] }])(
    "an earlier approval with no reason does not cover %o",
    (revision) => {
      const version = aVersion(1, { revision });
      const survey = aSurvey([version]);
      const state = () => [reviewStatusOf(survey, version).reviewStatus, draftBasis(survey, version).allowed];
      expect(state()).toEqual(["needs-decision", false]);
      version.current.approval.reason = "It is the interviewer's number";
      expect(state()).toEqual(["approved", true]);
    },
  );

  test("a loss that a new dictionary adds reopens an approved version, and an accepted one does not", () => {
    const version = aVersion(1, { revision: { losses: [loss] } });
    const survey = aSurvey([version]);
    expect(reviewStatusOf(survey, version).reviewStatus).toBe("needs-decision");
    version.current.approval.acceptedLosses = [loss];
    expect(reviewStatusOf(survey, version).reviewStatus).toBe("approved");
  });
});

describe("which versions enter the inbox", () => {
  const failed = { dataFile: "failed", error: "Truncated", current: null, revisions: [] };
  test.for([
    ["the newest only", [fresh(1), fresh(2), fresh(3)], [3]],
    ["none that an approved one supersedes", [fresh(1), aVersion(2)], []],
    ["a clean fallback behind a doubtful one", [fresh(1), fresh(2), fresh(3, unfilled)], [3, 2]],
    ["no fallback that is as doubtful", [fresh(1, unfilled), fresh(2, unfilled)], [2]],
    ["any fallback behind a bad file", [fresh(1, unfilled), fresh(2, failed)], [2, 1]],
    ["no fallback while the newest is still to be ingested", [fresh(1), fresh(2, { dataFile: "unread" })], []],
    [
      "the highest restricted one",
      [aVersion(1, { restricted: true }), aVersion(2, { restricted: true }), fresh(3, confidential)],
      [3, 2],
    ],
  ])("%s", ([, versions, expected]) => {
    expect([...versionsToReview(aSurvey(versions))].map(({ adaptation }) => adaptation)).toEqual(expected);
  });
});

test("a group is one country, survey name and wording, with nothing else against its members", () => {
  const keyOf = (differences, survey = {}, siblings = []) => {
    const version = fresh(2, { ...unfilled, ...differences });
    return groupKeyOf(aSurvey([version, ...siblings], survey), version);
  };
  expect(keyOf({}, { year: 2017, quarter: "Q1" })).toBe(keyOf({}));
  expect(
    new Set([keyOf({}), keyOf({ wordingDigest: "other" }), keyOf({}, { name: "HIES" }), keyOf({}, { country: "GHA" })])
      .size,
  ).toBe(4);
  for (const key of [
    keyOf({ basis: "conflict" }),
    keyOf({ revision: { losses: [loss] } }),
    keyOf({}, {}, [fresh(1, confidential)]),
    keyOf({}, { restrictions: [aRestriction(1)] }),
  ]) {
    expect(key).toBeNull();
  }
});

test.for([
  ["nothing speaks against it", {}, {}, true],
  ["its README has gone", { parsed: null, basis: "missing" }, {}, false],
  ["another version's README contradicts itself", {}, { parsed: null, basis: "conflict" }, false],
  ["its wording has changed", { hasNewWording: true }, {}, false],
  [
    "it was never approved, and has a strange variable",
    { confirmed: null, revision: { unknownColumns: ["phone"] } },
    {},
    false,
  ],
  ["another version reads Confidential", {}, confidential, false],
  ["a person found another version Confidential", {}, { confirmed: "Confidential" }, false],
])("a restricted version and a list, when %s", ([, own, other, expected]) => {
  const version = aVersion(2, { restricted: true, ...own });
  expect(mayReopenUnseen(aSurvey([version, aVersion(1, { restricted: true, ...other })]), version)).toBe(expected);
});

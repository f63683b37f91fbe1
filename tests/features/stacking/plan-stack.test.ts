import { expect, test } from "vitest";
import { planStack } from "@/lib/features/stacking/plan-stack";
import { aSurvey, aVersion } from "@/tests/support/survey-states";

const held = (dictionaryDigest) => [
  {
    country: "KEN",
    year: 2016,
    quarter: null,
    label: "LFS 1.1@0",
    rows: 10,
    tableVersion: 1,
    sourceVersion: 0,
    isPresent: true,
    dictionaryDigest,
  },
];
const loss = { column: "educy", stackType: "integer", values: 2 };

test.for([
  ["nothing is done for a slot that is current", {}, "d", {}],
  ["a changed dictionary restacks it", {}, "old", { changes: ["KEN-2016"] }],
  [
    "not before it has been measured again",
    { revision: { dictionaryDigest: "old" } },
    "old",
    { waiting: ["KEN-2016"] },
  ],
  ["nor while a new loss has no reason", { revision: { losses: [loss] } }, "old", { waiting: ["KEN-2016"] }],
  [
    "but a restriction waits for neither",
    { restricted: true, revision: { losses: [loss] } },
    "old",
    { removals: ["KEN-2016"] },
  ],
])("%s", ([, { revision, ...rest }, stackedWith, expected]) => {
  const survey = aSurvey([aVersion(1, { ...rest, revision: { ...revision, decided: true } })]);
  const { removals, changes, waiting } = planStack(
    "ouo",
    survey.versions.flatMap(({ revisions }) => revisions.map((revision) => ({ survey, revision }))),
    held(stackedWith),
    "d",
  );
  expect({ removals: removals.map(({ id }) => id), changes: changes.map(({ id }) => id), waiting }).toEqual({
    removals: [],
    changes: [],
    waiting: [],
    ...expected,
  });
});

test("rows that the database knows nothing of are taken out", () => {
  expect(planStack("ouo", [], held("d"), "d").removals).toMatchObject([{ id: "KEN-2016", revisions: [] }]);
});

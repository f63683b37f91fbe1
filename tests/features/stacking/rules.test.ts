import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rankCandidates } from "@/lib/features/stacking/rules";
import { assessSlot, isRoutineChange, seenAfter } from "@/lib/features/stacking/slot-state";
import { aSurvey, aVersion } from "@/tests/support/survey-states";

const light = { revision: { isLight: true } };
const decided = { revision: { decided: true } };
const verdicts = (surveys, chosen?) =>
  Object.fromEntries(
    rankCandidates("KEN-2016", surveys, chosen).map(({ version, verdict }) => [version.name, verdict]),
  );

describe("the stacking rule", () => {
  test.for([
    [
      "A10 is newer than A09",
      [aSurvey([aVersion(9), aVersion(10)])],
      { "LFS 1.10": "proposed", "LFS 1.9": "lower-version" },
    ],
    [
      "a later master beats any adaptation",
      [aSurvey([aVersion(8), aVersion(1, { master: 2 })])],
      { "LFS 2.1": "proposed", "LFS 1.8": "lower-version" },
    ],
    [
      "GLD beats a newer GLD-Light",
      [aSurvey([aVersion(1), aVersion(2, light)])],
      { "LFS 1.1": "proposed", "LFS 1.2": "gld-preferred" },
    ],
    [
      "GLD-Light stands in for an unapproved GLD",
      [aSurvey([aVersion(1, light), aVersion(2, { confirmed: null })])],
      { "LFS 1.1": "proposed", "LFS 1.2": "unapproved" },
    ],
    [
      "GLD in any quarter of the year shuts out GLD-Light",
      [aSurvey([aVersion(1, light)]), aSurvey([aVersion(1)], { quarter: "Q3" })],
      { "LFS 1.1": "gld-preferred" },
    ],
    [
      "Confidential ranks like any other",
      [aSurvey([aVersion(1), aVersion(2, { confirmed: "Confidential" })])],
      { "LFS 1.2": "proposed", "LFS 1.1": "lower-version" },
    ],
    [
      "a panel is neither stacked nor in GLD-Light's way",
      [aSurvey([aVersion(1, light)]), aSurvey([aVersion(5)], { name: "PANEL", panel: true })],
      { "LFS 1.1": "proposed", "PANEL 1.5": "panel" },
    ],
    [
      "a withheld survey is not proposed",
      [aSurvey([aVersion(1)], { withheldReason: "Doubts" })],
      { "LFS 1.1": "withheld" },
    ],
    [
      "equal versions go by name",
      [aSurvey([aVersion(1)], { name: "ZNZ" }), aSurvey([aVersion(1)], { name: "TAN" })],
      { "TAN 1.1": "proposed", "ZNZ 1.1": "later-name" },
    ],
  ])("%s", ([, surveys, expected]) => expect(verdicts(surveys)).toEqual(expected));

  test("a fallback says what it stands in for", () => {
    const [, fallback] = rankCandidates("KEN-2016", [aSurvey([aVersion(2), aVersion(3, { confirmed: null })])]);
    expect(fallback.reason).toBe("V01_M_V03_A is newer but not approved, so this version is used instead.");
  });

  test("once a person has picked a survey, the rule only picks its version", () => {
    const surveys = [aSurvey([aVersion(5)], { name: "TAN" }), aSurvey([aVersion(1), aVersion(2)], { name: "ZNZ" })];
    expect(verdicts(surveys, ["ZNZ"])).toEqual({
      "TAN 1.5": "other-survey-chosen",
      "ZNZ 1.2": "proposed",
      "ZNZ 1.1": "lower-version",
    });
  });

  test("any slot has at most one proposal, which is approved, with a reason for everyone, in any row order", () => {
    const version = fc.record({
      number: fc.integer({ min: 1, max: 4 }),
      isLight: fc.boolean(),
      confirmed: fc.constantFrom(null, "Official Use", "Confidential"),
    });
    const survey = fc.record({
      versions: fc.uniqueArray(version, { minLength: 1, selector: (one) => one.number }),
      panel: fc.boolean(),
      quarter: fc.constantFrom(null, null, "Q1"),
    });
    const property = fc.property(fc.array(survey, { maxLength: 4 }), (drawn) => {
      const surveys = drawn.map(({ versions, ...rest }, index) =>
        aSurvey(
          versions.map(({ number, isLight, confirmed }) => aVersion(number, { confirmed, revision: { isLight } })),
          { name: `S${index}`, ...rest },
        ),
      );
      const candidates = rankCandidates("KEN-2016", surveys);
      const proposed = candidates.filter(({ verdict }) => verdict === "proposed");
      expect(proposed.length).toBeLessThanOrEqual(1);
      expect(proposed.every(({ survey, revision }) => revision?.approval && !survey.panel)).toBe(true);
      expect(candidates).toHaveLength(
        surveys.filter(({ quarter }) => !quarter).flatMap(({ versions }) => versions).length,
      );
      expect(candidates.every(({ reason }) => reason.endsWith("."))).toBe(true);
      expect(verdicts(surveys.toReversed())).toEqual(verdicts(surveys));
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

describe("a slot's state", () => {
  const undecided = { id: "KEN-2016", decidedBy: null, override: false, seen: [] };
  function afterDecision(surveys, override = false) {
    const { candidates, decided } = assessSlot(undecided, surveys);
    return { ...undecided, decidedBy: "Ana", override, seen: seenAfter(candidates, decided) };
  }
  const tan = (...versions) => aSurvey(versions, { name: "TAN" });
  const znz = (...versions) => aSurvey(versions, { name: "ZNZ" });

  test.for([
    ["nothing approved", [aSurvey([aVersion(1, { confirmed: null })])], "empty", false],
    ["a first approval", [aSurvey([aVersion(1)])], "pending", true],
    ["the proposal decided", [aSurvey([aVersion(1, decided)])], "stacked", false],
    ["a newer approval", [aSurvey([aVersion(1, decided), aVersion(2)])], "pending", true],
    [
      "GLD-Light overtaken by a quarter",
      [
        aSurvey([aVersion(1, { revision: { isLight: true, decided: true } })]),
        aSurvey([aVersion(1)], { quarter: "Q1" }),
      ],
      "pending",
      true,
    ],
    ["a rival that is only discovered", [tan(aVersion(1)), znz(aVersion(1, { confirmed: null }))], "contested", false],
  ])("%s", ([, surveys, state, routine]) => {
    const assessment = assessSlot(undecided, surveys);
    expect([assessment.state, isRoutineChange(assessment)]).toEqual([state, routine]);
  });

  test("a rival that arrives after the decision contests it, and a settled contest is never approved in bulk", () => {
    const rivals = [tan(aVersion(1, decided)), znz(aVersion(1))];
    expect(assessSlot(afterDecision([tan(aVersion(1, decided))]), rivals).state).toBe("contested");
    expect(assessSlot(afterDecision(rivals), rivals).state).toBe("stacked");

    const newer = assessSlot(afterDecision(rivals), [tan(aVersion(1, decided), aVersion(2)), znz(aVersion(3))]);
    expect([newer.state, newer.proposed.version.name, isRoutineChange(newer)]).toEqual(["pending", "TAN 1.2", false]);
  });

  test("an override stands, and is flagged when a newer version arrives", () => {
    const versions = () => [aVersion(1, decided), aVersion(2)];
    const override = afterDecision([aSurvey(versions())], true);
    expect(assessSlot(override, [aSurvey(versions())]).state).toBe("overridden");
    expect(assessSlot(override, [aSurvey([...versions(), aVersion(3, { confirmed: null })])])).toMatchObject({
      state: "override-outdated",
      decided: [{ version: { name: "LFS 1.1" } }],
    });
  });

  test("annual and quarterly data of one year are flagged", () => {
    expect(assessSlot(undecided, [aSurvey([aVersion(1)]), aSurvey([aVersion(1)], { quarter: "Q2" })]).flags).toEqual([
      expect.stringMatching(/annual and quarterly/),
    ]);
    expect(assessSlot(undecided, [aSurvey([aVersion(1)])]).flags).toEqual([]);
  });
});

import { expect, onTestFinished, test, vi } from "vitest";
import * as stackContent from "@/lib/core/surveys/stacks";
import * as checkTerms from "@/lib/features/publishing/sending/check-terms";
import * as triggers from "@/lib/features/restriction/causes";
import * as restriction from "@/lib/features/restriction/rules";
import * as planning from "@/lib/features/stacking/plan-stack";
import { withDatabase } from "@/tests/support/database";
import { histories, lastMinuteChanges } from "./histories";
import { pureRules } from "./pure-rules";
import { search } from "./search";
import { wholeSystem } from "./whole-system";

// Each fault changes a function of the product for everything that imports it. The search is not told where to look.

const database = withDatabase();

function plant(module, name, spoil): void {
  const sound = module[name];
  const spy = vi.spyOn(module, name).mockImplementation((...input) => spoil(sound, ...input));
  onTestFinished(() => spy.mockRestore());
}

const faults = {
  "new wording restricts nothing while the README still reads Official Use": () =>
    plant(triggers, "restrictionCause", (sound, happening) =>
      sound(happening.now?.parsed === "Official Use" ? { ...happening, wordingChange: null } : happening),
    ),
  "a restriction does not follow a copy": () => plant(triggers, "restrictionsOfCopies", () => []),
  "a series' restriction misses its panel": () =>
    plant(restriction, "restrictionsOf", (sound, survey, log) =>
      sound(survey, survey.panel ? log.filter(({ series }) => series === null || series === survey.name) : log),
    ),
  "a withheld survey stays in the Official Use stack's history": () =>
    plant(stackContent, "isAllowedIn", (sound, stack, survey, revision) =>
      sound(stack, { ...survey, withheldReason: null }, revision),
    ),
  "rows enter the stack on hold": () => plant(planning, "planStack", (sound, ...input) => sound(...input.slice(0, 4))),
};

test.for(Object.keys(faults))("the pure rules' histories catch that %s", async (fault) => {
  faults[fault]();
  // A fault may first show as a lesser disagreement, such as in what bulk approval takes.
  const harm = /^(No leak|Nothing is sent|Nothing enters on hold)$/;
  const { found } = await search(histories(), 1_000, pureRules, harm);
  expect(found?.disagreement.rule).toMatch(harm);
  expect(found.steps.length).toBeLessThanOrEqual(5);
});

test("only the whole system's catch that a release does not read the READMEs again", { timeout: 0 }, async () => {
  plant(checkTerms, "checkRelease", async () => {});
  expect((await search(lastMinuteChanges, 200, pureRules)).found).toBeNull();

  const { found } = await search(lastMinuteChanges, 6, () => wholeSystem(database));
  expect(found?.disagreement.message).toMatch(/^Nothing is sent: .*HARMONIZED_OUO.* a README has changed/);
  expect(found.steps.length).toBeLessThanOrEqual(4);
});

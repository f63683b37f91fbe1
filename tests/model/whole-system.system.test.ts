import { expect, test } from "vitest";
import { withDatabase } from "@/tests/support/database";
import { histories, lastMinuteChanges } from "./histories";
import { metLessThan, search } from "./search";
import { wholeSystem } from "./whole-system";

const HISTORIES = Number(process.env.HISTORIES ?? 24);
const database = withDatabase();

test(`the whole system agrees with the model in ${HISTORIES} histories`, { timeout: 0 }, async () => {
  const result = await search(histories(), HISTORIES, () => wholeSystem(database));
  if (result.found) throw result.found.disagreement;
  expect(metLessThan(1, result)).toEqual([]);
});

test("and in six where a README changes between sign-off and sending", { timeout: 0 }, async () => {
  const { found, reached } = await search(lastMinuteChanges, 6, () => wholeSystem(database));
  if (found) throw found.disagreement;
  expect(reached["a sending meets a README that no sync has seen"]).toBeGreaterThan(0);
});

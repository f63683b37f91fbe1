import { expect, test } from "vitest";
import { histories } from "./histories";
import { pureRules } from "./pure-rules";
import { metLessThan, search } from "./search";

const HISTORIES = Number(process.env.HISTORIES ?? 10_000);

test(`the pure rules agree with the model in ${HISTORIES} histories`, { timeout: 0 }, async () => {
  const result = await search(histories(), HISTORIES, pureRules);
  if (result.found) throw result.found.disagreement;
  expect(metLessThan(HISTORIES / 100, result)).toEqual([]);
});

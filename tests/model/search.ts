import fc from "fast-check";
import type { Step } from "./histories";
import { Disagreement, play, type Situation, SITUATIONS } from "./play";
import type { Product } from "./product";

const SEED = Number(process.env.SEED ?? 2026);

export type Search = {
  /** The first that was found, after shrinking, and the history that shows it. */
  found: { disagreement: Disagreement; steps: Step[] } | null;
  /** In how many histories each came about. */
  reached: Record<Situation, number>;
};

/** Plays each history against a new product, until one disagrees with the model: on any rule, or on those `sought`. */
export async function search(
  histories: fc.Arbitrary<Step[]>,
  numRuns: number,
  open: () => Product | Promise<Product>,
  sought = /./,
): Promise<Search> {
  const reached = Object.fromEntries(SITUATIONS.map((situation) => [situation, 0])) as Search["reached"];
  const property = fc.asyncProperty(histories, async (steps) => {
    const met = new Set<Situation>();
    await play(steps, await open(), (situation) => met.add(situation)).catch((error) => {
      if (!(error instanceof Disagreement) || sought.test(error.rule)) throw error;
    });
    for (const situation of met) reached[situation]++;
  });
  // Bias would spend a short run on tiny histories.
  const { counterexample, errorInstance } = await fc.check(property, {
    seed: SEED,
    numRuns,
    unbiased: true,
    endOnFailure: !!process.env.NOSHRINK,
  });
  return {
    found: counterexample && { disagreement: errorInstance as Disagreement, steps: counterexample[0] },
    reached,
  };
}

export const metLessThan = (times: number, { reached }: Search): Situation[] =>
  SITUATIONS.filter((situation) => reached[situation] < times);

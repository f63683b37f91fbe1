import { countLeading } from "@/lib/base/collections";
import type { IsEnough } from "@/lib/core/surveys/enough-people";
import type { Address, LoopMemory } from "@/lib/formats/loop-memory";
import type { Tally } from "./masks";
import { STRATA, type Strata } from "./strata";

const TRIMMED = 0.01;
/** Sums of weights are inexact, so a split counts as even when it is this close. */
const EVEN = 1e-10;

/** Each earner has a number, which is their place in these. */
export type Earners = { memory: LoopMemory; wages: Address; weights: Address; strata: Address };

/** For each stratum, also its weighted sum of wages, and its highest wage. */
export type WageTally = Tally & { sums: Float64Array; highest: Float64Array };

/** Some earners, from the lowest wage to the highest, for exact quantiles, by `lib/loops/ranks.ts`. */
export class Ranking {
  private weight?: number;

  /** All of the first `size` earners. */
  static of(earners: Earners, size: number): Ranking {
    const { memory, wages } = earners;
    return memory.briefly(() => {
      const [order, spare] = [memory.reserve(4 * size), memory.reserve(4 * size)];
      memory.loops.sortByWage(wages, size, order, spare, memory.reserve(memory.loops.COUNT_BYTES.value));
      return new Ranking(earners, memory.view(Int32Array, order, size).slice());
    });
  }

  private constructor(
    private readonly earners: Earners,
    private readonly order: Int32Array,
  ) {}

  get size(): number {
    return this.order.length;
  }

  /** `members` has a bit for each earner. */
  among(members: Address): Ranking {
    return this.keep((order) => this.earners.memory.loops.keepMembers(order, this.size, members));
  }

  inStrata(wanted: Strata): Ranking {
    const { memory, strata } = this.earners;
    return this.keep((order) => memory.loops.keepStrata(order, this.size, strata, wanted));
  }

  /** Both ends are included. */
  between(low: number, high: number): Ranking {
    const { earners, order } = this;
    const [from, to] = [
      countLeading(order, (i) => this.wageOf(i) < low),
      countLeading(order, (i) => this.wageOf(i) <= high),
    ];
    return new Ranking(earners, order.subarray(from, to));
  }

  /** Percentiles 1 and 99. */
  bounds(): [low: number, high: number] {
    return [this.quantile(TRIMMED) ?? 0, this.quantile(1 - TRIMMED) ?? 0];
  }

  /** Without the lowest and the highest 1% of the weight. */
  trimmed(): Ranking {
    return this.between(...this.bounds());
  }

  /** Null unless enough people are at or below it, and at or above it. */
  percentile(percent: number, isEnough: IsEnough): number | null {
    const value = this.quantile(percent / 100);
    if (value === null) return null;
    return isEnough(this.between(0, value).size) && isEnough(this.between(value, Infinity).size) ? value : null;
  }

  /** Wages beyond `low` and `high` count as those. */
  tally(low = 0, high = Infinity): WageTally {
    const { memory, wages, weights, strata } = this.earners;
    return this.withOrder((order) => {
      const totals = memory.zeros(4 * 8 * STRATA);
      memory.loops.tallyWages(order, this.size, wages, weights, strata, low, high, totals, STRATA);
      const list = (i: number): Float64Array => memory.view(Float64Array, totals + i * 8 * STRATA, STRATA).slice();
      return { rows: list(0), weights: list(1), sums: list(2), highest: list(3) };
    });
  }

  /** As Stata has it: the first wage past that share of the weight, or the mean of two where the split is even. */
  private quantile(share: number): number | null {
    const { size } = this;
    const { memory, weights } = this.earners;
    return this.withOrder((order) => {
      const total = (this.weight ??= memory.loops.weightOf(order, size, weights));
      if (size === 0 || total === Infinity) return null;
      const split = memory.loops.splitAt(order, size, weights, total, share, EVEN);
      const wageAt = (rank: number): number => this.wageOf(this.order[Math.min(rank, size - 1)]!);
      return split % 2 === 0 ? wageAt(split / 2) : wageAt((split - 1) / 2) / 2 + wageAt((split + 1) / 2) / 2;
    });
  }

  private wageOf(earner: number): number {
    return this.earners.memory.view(Float64Array, this.earners.wages + 8 * earner, 1)[0]!;
  }

  private keep(moveToFront: (order: Address) => number): Ranking {
    const { earners } = this;
    return this.withOrder(
      (order) => new Ranking(earners, earners.memory.view(Int32Array, order, moveToFront(order)).slice()),
    );
  }

  private withOrder<Result>(work: (order: Address) => Result): Result {
    const { memory } = this.earners;
    return memory.briefly(() => work(memory.put(this.order)));
  }
}

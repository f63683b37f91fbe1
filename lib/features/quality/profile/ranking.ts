import { countLeading } from "@/lib/base/collections";
import type { IsEnough } from "@/lib/core/surveys/enough-people";
import { orderOf } from "./order-of";
import type { Tally } from "./masks";
import { byStratum, type Strata } from "./strata";

const TRIMMED = 0.01;
/** Sums of weights are inexact, so a split counts as even when it is this close. */
const EVEN = 1e-10;

/** Each earner has a number, which is their place in these. */
export type Earners = { wages: Float64Array; weights: Float64Array; strata: Uint8Array };

/** For each stratum, also its weighted sum of wages, and its highest wage. */
export type WageTally = Tally & { sums: Float64Array; highest: Float64Array };

/** Some earners, from the lowest wage to the highest, for exact quantiles. */
export class Ranking {
  private weight?: number;

  /** All of the first `size` earners. */
  static of(earners: Earners, size: number): Ranking {
    return new Ranking(earners, orderOf(earners.wages.subarray(0, size)));
  }

  private constructor(
    private readonly earners: Earners,
    private readonly order: Int32Array,
  ) {}

  get size(): number {
    return this.order.length;
  }

  /** `members` has a bit for each earner. */
  among(members: Uint8Array): Ranking {
    const order = new Int32Array(this.size);
    return new Ranking(this.earners, order.subarray(0, keepMembers(this.order, members, order)));
  }

  inStrata(strata: Strata): Ranking {
    const order = new Int32Array(this.size);
    return new Ranking(this.earners, order.subarray(0, keepStrata(this.order, this.earners.strata, strata, order)));
  }

  /** Both ends are included. */
  between(low: number, high: number): Ranking {
    const { earners, order } = this;
    const from = countLeading(order, (i) => earners.wages[i]! < low);
    return new Ranking(
      earners,
      order.subarray(
        from,
        countLeading(order, (i) => earners.wages[i]! <= high),
      ),
    );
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
    const tally = { rows: byStratum(), weights: byStratum(), sums: byStratum(), highest: byStratum() };
    addToTally(this.order, this.earners, low, high, tally);
    return tally;
  }

  /** As Stata has it: the first wage past that share of the weight, or the mean of two where the split is even. */
  private quantile(share: number): number | null {
    const total = (this.weight ??= weightOf(this.order, this.earners.weights));
    return total === Infinity ? null : quantileOf(this.order, this.earners, total, share);
  }
}

// Each of these runs over every earner. As small functions, they are compiled quickly.

function keepMembers(order: Int32Array, members: Uint8Array, kept: Int32Array): number {
  let size = 0;
  for (let rank = 0; rank < order.length; rank++) {
    const i = (kept[size] = order[rank]!);
    size += (members[i >>> 3]! >>> (i & 7)) & 1;
  }
  return size;
}

function keepStrata(order: Int32Array, stratumOf: Uint8Array, strata: Strata, kept: Int32Array): number {
  let size = 0;
  for (let rank = 0; rank < order.length; rank++) size += (strata >>> stratumOf[(kept[size] = order[rank]!)]!) & 1;
  return size;
}

function weightOf(order: Int32Array, weights: Float64Array): number {
  let total = 0;
  for (let rank = 0; rank < order.length; rank++) total += weights[order[rank]!]!;
  return total;
}

function quantileOf(order: Int32Array, { wages, weights }: Earners, total: number, share: number): number | null {
  for (let rank = 0, below = 0; rank < order.length; rank++) {
    const i = order[rank]!;
    below += weights[i]!;
    if (Math.abs(below / total - share) < EVEN) return wages[i]! / 2 + wages[order[rank + 1] ?? i]! / 2;
    if (below / total > share) return wages[i]!;
  }
  return null;
}

function addToTally(
  order: Int32Array,
  { wages, weights, strata }: Earners,
  low: number,
  high: number,
  tally: WageTally,
): void {
  for (let rank = 0; rank < order.length; rank++) {
    const i = order[rank]!;
    const stratum = strata[i]!;
    const wage = Math.min(Math.max(wages[i]!, low), high);
    tally.rows[stratum]!++;
    tally.weights[stratum]! += weights[i]!;
    tally.sums[stratum]! += wage * weights[i]!;
    tally.highest[stratum] = wage;
  }
}

import type { IsEnough } from "@/lib/core/surveys/enough-people";
import { paidEmployees } from "@/lib/features/quality/checks/groups";
import type { Rows } from "@/lib/features/quality/checks/rows";
import { TOO_LARGE, type Later } from "@/lib/features/quality/checks/survey";
import { isChosen } from "./masks";
import type { RowGroup } from "./row-group";

/** The weeks that pay covers, by `unitwage`, as the GLD team's checks have them. */
const WEEKS = [NaN, 1 / 7, 1, 2, 8.67, 4.33, 13, 26, 52];
const HOURLY = 9;
const TRIMMED = 0.01;
/** Sums of weights are inexact, so a split counts as even when it is this close. */
const EVEN = 1e-10;

/** NaN where it cannot be known. */
function hourlyWage(pay: number, unit: number, hours: number): number {
  if (unit === HOURLY) return pay;
  return hours > 0 ? pay / (WEEKS[unit] ?? NaN) / hours : NaN;
}

type Median = Later<number | null | typeof TOO_LARGE>;

/** The hourly wage and the weight of every paid employee who has both above zero, for exact medians. */
export class Wages {
  private readonly wages: Float64Array;
  private readonly weights: Float64Array;
  /** For each group that was asked about, a bit for each wage. */
  private readonly groups: { rows: Rows; members: Int32Array }[] = [];
  private size = 0;
  private overflowed = false;
  private sorted?: { order: Int32Array; trimmed: Int32Array };

  constructor(
    capacity: number,
    private readonly isEnough: IsEnough,
  ) {
    this.wages = new Float64Array(capacity);
    this.weights = new Float64Array(capacity);
  }

  /** To be asked before any rows are added. Null unless enough people are at or below it, and at or above it. */
  median(rows: Rows, extremes: "kept" | "trimmed"): Median {
    const members = new Int32Array(Math.ceil(this.wages.length / 32));
    this.groups.push({ rows, members });
    return () => {
      if (this.overflowed) return TOO_LARGE;
      const { order, trimmed } = (this.sorted ??= this.sort());
      const chosen = (extremes === "kept" ? order : trimmed).filter((i) => isChosen(members, i));
      const median = this.quantile(chosen, 0.5);
      if (median === null) return null;
      const hasEnough = (test: (wage: number) => boolean): boolean =>
        this.isEnough(chosen.reduce((count, i) => count + Number(test(this.wages[i]!)), 0));
      return hasEnough((wage) => wage <= median) && hasEnough((wage) => wage >= median) ? median : null;
    };
  }

  add(group: RowGroup): void {
    const paid = group.choose(paidEmployees);
    const [pay, units, hours] = [group.values("wage_no_compen"), group.values("unitwage"), group.values("whours")];
    const groups = this.groups.map(({ rows, members }) => ({ chosen: group.choose(rows), members }));
    for (let row = 0; row < group.rows; row++) {
      if (!isChosen(paid, row) || group.weights[row] === 0) continue;
      const wage = hourlyWage(pay[row]!, units[row]!, hours[row]!);
      if (!(wage > 0 && wage < Infinity)) continue;
      this.overflowed = this.size === this.wages.length;
      if (this.overflowed) return;

      const i = this.size++;
      this.wages[i] = wage;
      this.weights[i] = group.weights[row]!;
      for (const { chosen, members } of groups) if (isChosen(chosen, row)) members[i >>> 5]! |= 1 << (i & 31);
    }
  }

  private sort(): { order: Int32Array; trimmed: Int32Array } {
    const { wages } = this;
    const order = new Int32Array(this.size).map((_, i) => i).sort((a, b) => wages[a]! - wages[b]!);
    const [low, high] = [this.quantile(order, TRIMMED) ?? 0, this.quantile(order, 1 - TRIMMED) ?? 0];
    return { order, trimmed: order.filter((i) => wages[i]! >= low && wages[i]! <= high) };
  }

  /** As Stata has it: the first wage past that share of the weight, or the mean of two where the split is even. */
  private quantile(order: Int32Array, share: number): number | null {
    const { wages, weights } = this;
    const total = order.reduce((sum, i) => sum + weights[i]!, 0);
    if (total === Infinity) return null;
    for (let rank = 0, below = 0; rank < order.length; rank++) {
      const i = order[rank]!;
      below += weights[i]!;
      if (Math.abs(below / total - share) < EVEN) return wages[i]! / 2 + wages[order[rank + 1] ?? i]! / 2;
      if (below / total > share) return wages[i]!;
    }
    return null;
  }
}

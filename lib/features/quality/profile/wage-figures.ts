import { remembered } from "@/lib/base/collections";
import type { IsEnough } from "@/lib/core/surveys/enough-people";
import type { Tally } from "./masks";
import type { Ranking, WageTally } from "./ranking";
import { byStratum, includes, strataOf, subjects, sumOf, type Strata, type Subject } from "./strata";

export const emptyTally = (): Tally => ({ rows: byStratum(), weights: byStratum() });

export const isNobodyOrEnough = (rows: number, isEnough: IsEnough): boolean => rows === 0 || isEnough(rows);

/** The median and the trimmed mean of some wages, for any strata. All are trimmed at the same two wages. */
export class WageFigures {
  readonly known: Tally;
  /** What is left after trimming. */
  readonly kept: WageTally;
  readonly medians: Map<Subject, number | null>;
  private readonly trimmed: Ranking;
  private readonly byWage = new Map<number, WageTally>();

  constructor(
    ranking: Ranking,
    private readonly isEnough: IsEnough,
  ) {
    this.medians = new Map(
      subjects.map((subject) => [subject, ranking.inStrata(strataOf[subject]).percentile(50, isEnough)]),
    );
    this.known = ranking.tally();
    this.trimmed = ranking.trimmed();
    this.kept = this.trimmed.tally();
  }

  mean(strata: Strata): number {
    return sumOf(this.kept.sums, strata) / sumOf(this.kept.weights, strata);
  }

  /** A mean gives away the pay of the few who differ from everybody else, and that of a few who earn most of it. */
  isMeanSafe(strata: Strata): boolean {
    const { kept, isEnough } = this;
    const rows = sumOf(kept.rows, strata);
    for (const median of this.medians.values()) {
      const same = median === null ? 0 : sumOf(this.keptAt(median).rows, strata);
      if (!isNobodyOrEnough(rows - same, isEnough)) return false;
    }
    const top = this.keptAt(
      kept.highest.reduce((most, wage, stratum) => (includes(strata, stratum) ? Math.max(most, wage) : most), 0),
    );
    return isEnough(sumOf(top.rows, strata)) || 2 * sumOf(top.sums, strata) <= sumOf(kept.sums, strata);
  }

  private keptAt(wage: number): WageTally {
    return remembered(this.byWage, wage, () => this.trimmed.between(wage, wage).tally());
  }
}

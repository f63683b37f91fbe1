import { recordOf, remembered } from "@/lib/base/collections";
import type { IsEnough } from "@/lib/core/surveys/enough-people";
import { distributionNames, groupNames, indicatorNames, type Indicator } from "@/lib/core/surveys/figure-names";
import type { Distributions, Figures } from "@/lib/core/surveys/profile";
import { paidEmployees } from "@/lib/features/quality/checks/groups";
import { all, is, type Rows } from "@/lib/features/quality/checks/rows";
import { TOO_LARGE, type Survey } from "@/lib/features/quality/checks/survey";
import { distributionOf, distributionRows } from "./distributions";
import { adultEmployees, definitions, knownStatus, workingAge, type Base, type Definition } from "./indicators";
import type { Tally } from "./masks";
import type { Ranking } from "./ranking";
import type { RowGroup } from "./row-group";
import { showable, strataOf, stratumByRow, subjects, sumOf, type Strata, type Subject } from "./strata";
import { emptyTally, isNobodyOrEnough, WageFigures } from "./wage-figures";
import { wageSpread } from "./wage-spread";
import { hourly, monthly, Wages } from "./wages";

const bimonthly = all(adultEmployees, is("unitwage", 4));

const tallied = new Set([
  bimonthly,
  ...distributionRows,
  ...Object.values(definitions).flatMap(({ part, base: { rows, question, gaps = [] } }) =>
    [part, rows, question?.asked, ...gaps].filter((choice) => choice !== undefined),
  ),
]);

/** One number for each subject that may be shown. */
type Shown = Map<Subject, number | null>;
type Found = { values: Shown; sizes: Shown; leftOut: Shown };

const shown = (among: readonly Subject[], valueOf: (strata: Strata, subject: Subject) => number | null): Shown =>
  new Map(among.map((subject) => [subject, valueOf(strataOf[subject], subject)]));

const sums = (among: readonly Subject[], values: Float64Array): Shown =>
  shown(among, (strata) => sumOf(values, strata));

/** Two sums of the same weights can differ in their last digits. */
function shareOf(part: Tally, whole: Tally, strata: Strata): number {
  const total = sumOf(whole.weights, strata);
  if (total === Infinity) return NaN;
  return sumOf(part.rows, strata) === sumOf(whole.rows, strata) ? 1 : Math.min(1, sumOf(part.weights, strata) / total);
}

/** The figures of everybody and of each group, from the variables of one recall. */
export class RecallFigures {
  private readonly tallies = new Map([...tallied].map((rows) => [rows, emptyTally()]));
  private readonly hourly: Wages;
  private readonly monthly: Wages;
  private readonly ofAdults: (ranking: Ranking) => Ranking;
  private readonly ofWorkingAge: (ranking: Ranking) => Ranking;
  private trimmed?: Ranking;
  private readonly enough = new Map<Base | Tally, Subject[]>();
  private readonly sized = new Map<Base, Subject[]>();

  constructor(
    wageCapacity: number,
    private readonly isEnough: IsEnough,
  ) {
    // The checks of wages are also about children.
    this.hourly = new Wages(paidEmployees, hourly, wageCapacity);
    this.monthly = new Wages(adultEmployees, monthly, wageCapacity);
    this.ofAdults = this.hourly.follow(adultEmployees);
    this.ofWorkingAge = this.hourly.follow(workingAge);
  }

  /** To be asked before any rows are added. */
  trimmedMedianWage(rows: Rows): ReturnType<Survey["trimmedMedianWage"]> {
    const wages = this.hourly;
    const pick = wages.follow(rows);
    return () =>
      wages.overflowed ? TOO_LARGE : pick((this.trimmed ??= wages.ranked().trimmed())).percentile(50, this.isEnough);
  }

  add(group: RowGroup): void {
    const strata = stratumByRow(group);
    for (const [rows, tally] of this.tallies) group.addToTally(rows, strata.at, tally);
    this.hourly.add(group, strata.codes);
    this.monthly.add(group, strata.codes);
  }

  figures(): Omit<Figures, "recall"> {
    const { hourly, monthly } = this;
    const adults = hourly.overflowed ? null : this.ofAdults(hourly.ranked());
    const byHour = adults && this.wageFigures(adults);
    const found: Record<Indicator, Found | undefined> = {
      ...recordOf(Object.keys(definitions) as (keyof typeof definitions)[], (name) => this.find(definitions[name])),
      medianHourlyWage: byHour?.median,
      meanHourlyWage: byHour?.mean,
      meanMonthlyWage: monthly.overflowed ? undefined : this.wageFigures(monthly.ranked()).mean,
    };
    const figuresOf = (subject: Subject): Figures["groups"]["women"] => {
      const read = (name: Indicator, kind: keyof Found): number | null => {
        const value = found[name]?.[kind].get(subject) ?? null;
        return Number.isFinite(value) ? value : null;
      };
      const indicators = recordOf(indicatorNames, (name) => read(name, "values"));
      return {
        indicators,
        sampleSizes: recordOf(indicatorNames, (name) => (indicators[name] === null ? null : read(name, "sizes"))),
        leftOut: recordOf(indicatorNames, (name) => read(name, "leftOut")),
      };
    };
    const rowsOf = (rows: Rows): number => sumOf(this.tally(rows).rows, strataOf.everybody);
    return {
      ...figuresOf("everybody"),
      groups: recordOf(groupNames, figuresOf),
      bimonthlyWages: this.isEnough(rowsOf(adultEmployees)) ? rowsOf(bimonthly) : null,
      distributions: this.distributions(adults),
    };
  }

  private distributions(adults: Ranking | null): Distributions {
    const { isEnough } = this;
    const totalOf = (choice: Rows): { rows: number; weight: number } => {
      const { rows, weights } = this.tally(choice);
      return { rows: sumOf(rows, strataOf.everybody), weight: sumOf(weights, strataOf.everybody) };
    };
    return {
      ...recordOf(distributionNames, (name) => distributionOf(name, totalOf, isEnough)),
      hourlyWage: adults && wageSpread(this.ofWorkingAge(adults), adults.size, isEnough),
    };
  }

  private find({ base, part, tellsSizes }: Definition): Found {
    const { question } = base;
    const whole = this.tally(base.rows);
    const sized = this.withSafeSize(base);
    const among = tellsSizes ? sized : this.withEnoughIn(base);
    // The groups' shares would describe the few people who have a rare answer.
    const isRare = part !== undefined && !this.isSafe(this.tally(part), strataOf.everybody);
    const described = isRare ? among.filter((subject) => subject === "everybody") : among;
    return {
      values: part
        ? shown(described, (strata) => shareOf(this.tally(part), whole, strata))
        : sums(among, whole.weights),
      sizes: sums(sized, whole.rows),
      leftOut: question ? this.leftOut(this.tally(question.answered), this.tally(question.asked)) : new Map(),
    };
  }

  private wageFigures(ranking: Ranking): { median: Found; mean: Found } {
    const wages = new WageFigures(ranking, this.isEnough);
    const { known, kept, medians } = wages;
    const leftOut = this.leftOut(known, this.tally(adultEmployees));
    const withMedian = this.withEnough(known, this.withEnoughIn(knownStatus));
    const withMean = showable(this.withEnough(kept, withMedian), (strata) => wages.isMeanSafe(strata));
    const values = shown(withMedian, (_, subject) => medians.get(subject) ?? null);
    return {
      median: { values, sizes: sums(withMedian, known.rows), leftOut },
      mean: { values: shown(withMean, (strata) => wages.mean(strata)), sizes: sums(withMean, kept.rows), leftOut },
    };
  }

  private leftOut(answered: Tally, asked: Tally): Shown {
    const among = remembered(this.enough, asked, () => this.withEnough(asked, subjects));
    return shown(among, (strata) => 1 - shareOf(answered, asked, strata));
  }

  private withEnoughIn(base: Base): Subject[] {
    const candidates = base.within ? this.withEnoughIn(base.within) : subjects;
    return remembered(this.enough, base, () => this.withEnough(this.tally(base.rows), candidates));
  }

  private withSafeSize(base: Base): Subject[] {
    const gaps = (base.gaps ?? []).map((rows) => this.tally(rows));
    const isSafe = (strata: Strata): boolean => gaps.every((gap) => this.isSafe(gap, strata));
    return remembered(this.sized, base, () => showable(this.withEnoughIn(base), isSafe));
  }

  private withEnough(tally: Tally, candidates: readonly Subject[]): Subject[] {
    const present = candidates.filter((subject) => sumOf(tally.rows, strataOf[subject]) > 0);
    return showable(present, (strata) => this.isSafe(tally, strata));
  }

  private isSafe({ rows }: Tally, strata: Strata): boolean {
    return isNobodyOrEnough(sumOf(rows, strata), this.isEnough);
  }

  private tally(rows: Rows): Tally {
    return this.tallies.get(rows)!;
  }
}

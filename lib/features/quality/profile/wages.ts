import { remembered } from "@/lib/base/collections";
import type { Rows } from "@/lib/features/quality/checks/rows";
import { LoopMemory, type Address } from "@/lib/formats/loop-memory";
import { Ranking, type Earners } from "./ranking";
import type { RowGroup } from "./row-group";

const WEEKS_IN_MONTH = 4.33;
/** The period that pay covers, by `unitwage`. Unit 4 has none: it is two months in some surveys, and half a month in others. */
const WEEKS = [NaN, 1 / 7, 1, 2, NaN, WEEKS_IN_MONTH, 13, 26, 52];
const MONTHS = [...WEEKS.slice(0, 5).map((weeks) => weeks / WEEKS_IN_MONTH), 1, 3, 6, 12];
const HOURLY = 9;

/** Not above zero where it cannot be known. */
type WageOf = (pay: number, unit: number, hours: number) => number;

export const hourly: WageOf = (pay, unit, hours) => (unit === HOURLY ? pay : pay / (WEEKS[unit] ?? NaN) / hours);

export const monthly: WageOf = (pay, unit, hours) =>
  unit === HOURLY ? pay * hours * WEEKS_IN_MONTH : pay / (MONTHS[unit] ?? NaN);

/** The wage, weight and stratum of each earner who has pay and a weight above zero. */
export class Wages {
  overflowed = false;
  private readonly earners: Earners;
  /** For each choice of rows that is followed, a bit for each earner. */
  private readonly members = new Map<Rows, Address>();
  private size = 0;
  private ranking?: Ranking;

  constructor(
    private readonly rows: Rows,
    private readonly wageOf: WageOf,
    private readonly capacity: number,
  ) {
    // An earner has 17 bytes, some bits, and two places in orders.
    const memory = new LoopMemory(28 * capacity);
    this.earners = {
      memory,
      wages: memory.reserve(8 * capacity),
      weights: memory.reserve(8 * capacity),
      strata: memory.reserve(capacity),
    };
  }

  /** To be called before any rows are added. Gives what picks the earners of those rows out of others. */
  follow(rows: Rows): (ranking: Ranking) => Ranking {
    const members = remembered(this.members, rows, () => this.earners.memory.reserve(this.capacity / 8));
    return (ranking) => ranking.among(members);
  }

  add(group: RowGroup, strata: Uint16Array): void {
    const { masks } = group;
    const { earners, size } = this;
    const asked = masks.list(group.withWeight(this.rows));
    const [pay, units, hours] = ["wage_no_compen", "unitwage", "whours"].map((name) => group.numbersAt(asked, name));
    const count = keepKnown(asked, pay!, units!, hours!, this.wageOf);
    if ((this.overflowed ||= size + count > this.capacity)) return;

    const rows = asked.subarray(0, count);
    const { memory } = earners;
    memory.view(Float64Array, earners.wages + 8 * size, count).set(pay!.subarray(0, count));
    memory.view(Float64Array, earners.weights + 8 * size, count).set(group.numbersAt(rows, "weight"));
    copyStrata(strata, rows, memory.view(Uint8Array, earners.strata + size, count));
    memory.briefly(() => {
      const listed = memory.put(rows);
      for (const [choice, members] of this.members)
        memory.briefly(() =>
          memory.loops.copyBits(memory.put(masks.bits(group.choose(choice))), listed, count, members, size),
        );
    });
    this.size += count;
  }

  /** To be asked once every row has been added. */
  ranked(): Ranking {
    return (this.ranking ??= Ranking.of(this.earners, this.size));
  }
}

/** Moves the rows that have a wage to the front, and puts their wages in place of `pay`. Says how many they are. */
function keepKnown(
  rows: Uint16Array,
  pay: Float64Array,
  units: Float64Array,
  hours: Float64Array,
  wageOf: WageOf,
): number {
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const wage = wageOf(pay[i]!, units[i]!, hours[i]!);
    if (!(pay[i]! > 0 && wage > 0 && wage < Infinity)) continue;
    rows[count] = rows[i]!;
    pay[count++] = wage;
  }
  return count;
}

function copyStrata(from: Uint16Array, rows: Uint16Array, to: Uint8Array): void {
  for (let i = 0; i < rows.length; i++) to[i] = from[rows[i]!]!;
}

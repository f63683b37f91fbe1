import type { Rows } from "@/lib/features/quality/checks/rows";
import type { Later } from "@/lib/features/quality/checks/survey";
import type { RowGroup } from "./row-group";

/** One measure of many choices of rows, summed over the row groups. */
export class Totals {
  private readonly totals = new Map<Rows, { sum: number }>();

  constructor(private readonly measure: (group: RowGroup, rows: Rows) => number) {}

  /** To be asked before any rows are added. */
  of(rows: Rows): Later<number> {
    const total = this.totals.get(rows) ?? { sum: 0 };
    this.totals.set(rows, total);
    return () => total.sum;
  }

  add(group: RowGroup): void {
    for (const [rows, total] of this.totals) total.sum += this.measure(group, rows);
  }
}

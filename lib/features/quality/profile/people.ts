import { TOO_LARGE, type Households } from "@/lib/features/quality/checks/survey";
import { roundVariables } from "@/lib/features/quality/checks/variables";
import { Headcount } from "./headcount";
import { HouseholdSummary } from "./households";
import { KeyTable, NO_KEY } from "./key-table";
import type { Limits } from "./limits";
import type { RowGroup } from "./row-group";

/** Over a hundred million rows. */
const MAX_PASSES = 20;

/** Who is who across the whole file, in whatever order its rows are. In a panel, each visit is counted apart. */
export class People {
  private readonly rounds: { variable: string; table: KeyTable }[];
  private persons: KeyTable;
  /** Whether each pid was met more than once. */
  private readonly isShared: Uint8Array;
  private sharingPid = 0;
  /** In a panel, `persons` counts a person again at each visit. This has them once. */
  private readonly panelMembers: KeyTable | null;
  private readonly headcount: Headcount;
  private readonly homes: HouseholdSummary;

  constructor(rows: number, isPanel: boolean, limits: Limits) {
    const table = (): KeyTable => new KeyTable(Math.min(rows, limits.people), limits.identifierBytes);
    this.rounds = isPanel ? roundVariables.map((variable) => ({ variable, table: table() })) : [];
    this.persons = table();
    this.isShared = new Uint8Array(this.persons.capacity);
    this.panelMembers = isPanel ? table() : null;
    this.headcount = new Headcount(this.persons.capacity);
    this.homes = new HouseholdSummary(rows, limits);
  }

  add(group: RowGroup): void {
    const pid = group.columns.get("pid");
    const rounds = this.roundsOf(group);
    const persons = pid && this.addPersons(group, rounds);
    this.headcount.add(group.rows, pid && (this.panelMembers?.keysOf(pid) ?? persons), rounds);
    this.homes.add(group, rounds);
  }

  /** To be called once every row has been added. If the pids did not fit, it reads them again, a part at a time. */
  finish(rows: number, readAgain: () => Iterable<RowGroup>): void {
    const { overflowed, size, capacity, maxBytes } = this.persons;
    const parts = Math.ceil((1.5 * rows) / size);
    if (!overflowed || this.lostRounds || parts > MAX_PASSES) return;
    this.sharingPid = 0;
    for (let part = 0; part < parts; part++) {
      this.persons = new KeyTable(capacity, maxBytes, part, parts);
      this.isShared.fill(0);
      for (const group of readAgain()) this.addPersons(group, this.roundsOf(group));
      if (this.persons.overflowed) return;
    }
  }

  mostRowsOfTooFew(): number {
    return this.headcount.mostRowsOfTooFew();
  }

  rowsSharingPid(): number | typeof TOO_LARGE {
    return this.persons.overflowed || this.lostRounds ? TOO_LARGE : this.sharingPid;
  }

  households(): Households | typeof TOO_LARGE {
    return this.lostRounds ? TOO_LARGE : this.homes.households();
  }

  private get lostRounds(): boolean {
    return this.rounds.some(({ table }) => table.overflowed);
  }

  /** One number for each combination of year, wave and visit: even where the last has a value, and odd where not. */
  private roundsOf({ columns }: RowGroup): Int32Array | null {
    return this.rounds.reduce<Int32Array | null>((coarser, { variable, table }) => {
      const column = columns.get(variable);
      if (!column) return coarser;
      return table
        .keysOf(column, coarser)
        .map((key, row) => (key === NO_KEY ? 2 * (coarser?.[row] ?? 0) + 1 : 2 * key));
    }, null);
  }

  /** Gives each row's person. */
  private addPersons({ columns }: RowGroup, rounds: Int32Array | null): Int32Array {
    const { isShared } = this;
    let newcomer = this.persons.size;
    const persons = this.persons.keysOf(columns.get("pid")!, rounds);
    if (this.persons.size - newcomer === persons.length) return persons;
    for (let row = 0; row < persons.length; row++) {
      const person = persons[row]!;
      if (person === newcomer) newcomer++;
      else if (person !== NO_KEY) {
        // The second sighting also shows that the first row was not alone.
        this.sharingPid += isShared[person] ? 1 : 2;
        isShared[person] = 1;
      }
    }
    return persons;
  }
}

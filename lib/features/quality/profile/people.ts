import { TOO_LARGE, type HouseholdCount, type Households } from "@/lib/features/quality/checks/survey";
import { householdVariables, roundVariables } from "@/lib/features/quality/checks/variables";
import { Headcount } from "./headcount";
import { KeyTable, NO_KEY } from "./key-table";
import type { Limits } from "./limits";
import type { RowGroup } from "./row-group";

const HEAD = 1;
/** Over a hundred million rows. */
const MAX_PASSES = 20;
/** Each has a bit in a household's flags. */
const followed = [...Object.values(householdVariables).flat(), "relationharm"];
const bitsOf = (variables: readonly string[]): number =>
  variables.reduce((bits, name) => bits | (1 << followed.indexOf(name)), 0);

/** Who is who across the whole file, in whatever order its rows are. In a panel, each visit is counted apart. */
export class People {
  private readonly rounds: { variable: string; table: KeyTable }[];
  private persons: KeyTable;
  /** How often each pid was met: once, or more. */
  private readonly sightings: Uint8Array;
  private sharingPid = 0;
  /** In a panel, `persons` counts a person again at each visit. This has them once. */
  private readonly panelMembers: KeyTable | null;
  private readonly headcount: Headcount;

  private readonly homes: KeyTable;
  /** Gives numbers to the texts that members are compared by. */
  private readonly texts: KeyTable;
  private readonly members: Int32Array;
  private readonly heads: Int32Array;
  private readonly filled: Int32Array;
  private readonly varying: Int32Array;
  /** For each variable, the first value seen in each household. */
  private readonly firstValues = new Map<string, Float64Array>();

  constructor(rows: number, isPanel: boolean, { people, households, identifierBytes }: Limits) {
    const table = (needed: number, limit: number): KeyTable => new KeyTable(Math.min(needed, limit), identifierBytes);
    this.rounds = isPanel ? roundVariables.map((variable) => ({ variable, table: table(rows, people) })) : [];
    this.persons = table(rows, people);
    this.sightings = new Uint8Array(this.persons.capacity);
    this.panelMembers = isPanel ? table(rows, people) : null;
    this.headcount = new Headcount(this.persons.capacity);
    this.homes = table(rows, households);
    this.texts = table(rows * followed.length, households);
    // Sized for the worst case; pages that are never written take no memory.
    const perHousehold = (): Int32Array => new Int32Array(this.homes.capacity);
    this.members = perHousehold();
    this.heads = perHousehold();
    this.filled = perHousehold();
    this.varying = perHousehold();
  }

  add(group: RowGroup): void {
    const [pid, hhid] = [group.columns.get("pid"), group.columns.get("hhid")];
    const rounds = this.roundsOf(group);
    const persons = pid && this.persons.keysOf(pid, rounds);
    if (persons) this.addPersons(persons);
    this.headcount.add(group.rows, pid && (this.panelMembers?.keysOf(pid) ?? persons), rounds);
    if (!hhid) return;

    const homes = this.homes.keysOf(hhid, rounds);
    const relations = group.values("relationharm");
    for (let row = 0; row < homes.length; row++) {
      const home = homes[row]!;
      if (home === NO_KEY) continue;
      this.members[home]!++;
      if (relations[row] === HEAD) this.heads[home]!++;
    }
    for (const name of followed) if (group.columns.has(name)) this.compare(name, this.valuesOf(group, name), homes);
  }

  /** To be called once every row has been added. If the pids did not fit, it reads them again, a part at a time. */
  finish(rows: number, readAgain: () => Iterable<RowGroup>): void {
    const { overflowed, size, capacity, maxBytes } = this.persons;
    const parts = Math.ceil((1.5 * rows) / size);
    if (!overflowed || this.lostRounds || parts > MAX_PASSES) return;
    this.sharingPid = 0;
    for (let part = 0; part < parts; part++) {
      this.persons = new KeyTable(capacity, maxBytes, part, parts);
      this.sightings.fill(0);
      for (const group of readAgain())
        this.addPersons(this.persons.keysOf(group.columns.get("pid")!, this.roundsOf(group)));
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
    if (this.homes.overflowed || this.texts.overflowed || this.lostRounds) return TOO_LARGE;
    const { filled, varying, members, heads } = this;
    const [size, sizes] = [bitsOf(["hsize"]), this.firstValues.get("hsize")];
    return {
      having: (variables) => this.count(filled, variables),
      varyingIn: (variables) => this.count(varying, variables),
      withWrongSize: () =>
        this.count(filled, ["hsize"], (home) => (varying[home]! & size) !== 0 || sizes?.[home] !== members[home]),
      withoutOneHead: () => this.count(filled, ["relationharm"], (home) => heads[home] !== 1),
    };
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

  private addPersons(persons: Int32Array): void {
    const { sightings } = this;
    for (let row = 0; row < persons.length; row++) {
      const person = persons[row]!;
      if (person === NO_KEY) continue;
      const before = sightings[person]!;
      // The second sighting also shows that the first row was not alone.
      if (before > 0) this.sharingPid += before === 1 ? 2 : 1;
      sightings[person] = Math.min(before + 1, 2);
    }
  }

  /** One a row, NaN where missing. A size is always read as a number, since it is compared with a count. */
  private valuesOf(group: RowGroup, name: string): Float64Array {
    const column = group.columns.get(name);
    if (column?.stored.type !== "string" || name === "hsize") return group.values(name);
    const keys = this.texts.keysOf(column);
    const values = new Float64Array(keys.length);
    for (let row = 0; row < keys.length; row++) values[row] = keys[row] === NO_KEY ? NaN : keys[row]!;
    return values;
  }

  private compare(name: string, values: Float64Array, homes: Int32Array): void {
    const { filled, varying } = this;
    const bit = bitsOf([name]);
    const first = this.firstValues.get(name) ?? new Float64Array(this.homes.capacity);
    this.firstValues.set(name, first);
    for (let row = 0; row < homes.length; row++) {
      const home = homes[row]!;
      const value = values[row]!;
      if (home === NO_KEY || Number.isNaN(value)) continue;
      if ((filled[home]! & bit) === 0) first[home] = value;
      else if (first[home] !== value) varying[home]! |= bit;
      filled[home]! |= bit;
    }
  }

  /** The households that have the flag of one of the variables, and pass the test. */
  private count(flags: Int32Array, variables: readonly string[], test?: (home: number) => boolean): HouseholdCount {
    const bits = bitsOf(variables);
    const count = { households: 0, rows: 0 };
    for (let home = 0; home < this.homes.size; home++) {
      if ((flags[home]! & bits) === 0 || (test && !test(home))) continue;
      count.households++;
      count.rows += this.members[home]!;
    }
    return count;
  }
}

import { remembered } from "@/lib/base/collections";
import { TOO_LARGE, type HouseholdCount, type Households } from "@/lib/features/quality/checks/survey";
import { householdVariables } from "@/lib/features/quality/checks/variables";
import { LoopMemory, type Address } from "@/lib/formats/loop-memory";
import type { Column, Entries } from "./column";
import { KeyTable } from "./key-table";
import type { Limits } from "./limits";
import type { RowGroup } from "./row-group";

const HEAD = 1;
const followed = [...Object.values(householdVariables).flat(), "relationharm"];

// A household has two flags for each followed variable, and two more.
const filledIn = (variables: readonly string[]): number =>
  variables.reduce((flags, name) => flags | (1 << followed.indexOf(name)), 0);
const varyingIn = (variables: readonly string[]): number => filledIn(variables) << followed.length;
const WRONG_SIZE = 1 << (2 * followed.length);
const WITHOUT_ONE_HEAD = WRONG_SIZE << 1;

/** The first value of a variable that was seen in each household. */
type Firsts = { at: Address; asFloats: boolean };

/** What the members of each household have in common, in whatever order the rows are, by `lib/loops/households.ts`. */
export class HouseholdSummary {
  private readonly homes: KeyTable;
  /** Gives numbers to the texts that members are compared by. */
  private readonly texts: KeyTable;
  private readonly memory: LoopMemory;
  private readonly at: Record<"members" | "heads" | "flags", Address>;
  private readonly firsts = new Map<string, Firsts>();
  private found?: Households;

  constructor(rows: number, { households, identifierBytes }: Limits) {
    const capacity = Math.min(rows, households);
    this.homes = new KeyTable(capacity, identifierBytes);
    this.texts = new KeyTable(Math.min(rows * followed.length, households), identifierBytes);
    // Most first values are floats.
    this.memory = new LoopMemory(4 * capacity * (followed.length + 8));
    const forEach = (): Address => this.memory.reserve(4 * capacity);
    this.at = { members: forEach(), heads: forEach(), flags: forEach() };
  }

  /** In a panel, `rounds` sets each visit apart. */
  add({ columns, rows }: RowGroup, rounds: Int32Array | null): void {
    const [hhid, relation] = [columns.get("hhid"), columns.get("relationharm")];
    if (!hhid) return;
    const { memory, at } = this;
    const compared = followed.flatMap((name) => {
      const column = columns.get(name);
      return column && column.filled.count > 0 ? { name, column, firsts: this.firstsOf(name, column) } : [];
    });

    memory.briefly(() => {
      const homes = memory.put(this.homes.keysOf(hhid, rounds));
      const count = ({ codes }: Column, { chosen }: Entries, counts: Address): void =>
        memory.loops.countByHome(homes, memory.put(codes), rows, memory.put(chosen), counts);
      count(hhid, hhid.filled, at.members);
      if (relation) count(relation, relation.between(HEAD, HEAD), at.heads);

      for (const { name, column, firsts } of compared) {
        const numbers = isText(name, column) ? this.texts.keysOfEntries(column) : column.numbers;
        const flags = [at.flags, filledIn([name]), varyingIn([name])] as const;
        memory.briefly(() =>
          memory.loops.flagNumbers(
            homes,
            memory.put(column.codes),
            rows,
            memory.put(numbers),
            firsts.at,
            firsts.asFloats,
            ...flags,
          ),
        );
      }
    });
  }

  /** To be asked once every row has been added. */
  households(): Households | typeof TOO_LARGE {
    if (this.homes.overflowed || this.texts.overflowed) return TOO_LARGE;
    if (!this.found) this.flagCounts();
    return (this.found ??= {
      having: (variables) => this.count(filledIn(variables)),
      varyingIn: (variables) => this.count(varyingIn(variables)),
      withWrongSize: () => this.count(WRONG_SIZE),
      withoutOneHead: () => this.count(WITHOUT_ONE_HEAD),
    });
  }

  private firstsOf(name: string, column: Column): Firsts {
    // A float takes half the memory, and holds each of these exactly. A key has 24 bits.
    const asFloats = isText(name, column) || ["byte", "short", "float"].includes(column.stored.type);
    return remembered(this.firsts, name, () => ({
      at: this.memory.reserve((asFloats ? 4 : 8) * this.homes.capacity),
      asFloats,
    }));
  }

  private flagCounts(): void {
    const { memory, at, homes } = this;
    const view = (counts: Address): Int32Array => memory.view(Int32Array, counts, homes.size);
    const [members, heads, flags] = [view(at.members), view(at.heads), view(at.flags)];
    const size = this.firsts.get("hsize");
    const sizes =
      size &&
      memory.view<Float32Array | Float64Array>(size.asFloats ? Float32Array : Float64Array, size.at, homes.size);
    const [hasSize, hasSizes, hasRelation] = [filledIn(["hsize"]), varyingIn(["hsize"]), filledIn(["relationharm"])];
    for (let home = 0; home < flags.length; home++) {
      if (flags[home]! & hasSizes || (flags[home]! & hasSize && sizes![home] !== members[home]))
        flags[home]! |= WRONG_SIZE;
      if (flags[home]! & hasRelation && heads[home] !== 1) flags[home]! |= WITHOUT_ONE_HEAD;
    }
  }

  /** The households that have one of the flags. */
  private count(flags: number): HouseholdCount {
    const { memory, at, homes } = this;
    return memory.briefly(() => {
      const totals = memory.reserve(8);
      memory.loops.countFlagged(at.flags, homes.size, flags, at.members, totals);
      const [households = 0, rows = 0] = memory.view(Int32Array, totals, 2);
      return { households, rows };
    });
  }
}

/** A size is always read as a number, since it is compared with a count. */
const isText = (name: string, { stored }: Column): boolean => stored.type === "string" && name !== "hsize";

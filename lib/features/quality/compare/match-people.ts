import type { IsEnough } from "@/lib/core/surveys/enough-people";
import type { Matched, Obstacle } from "@/lib/core/surveys/row-comparison";
import { roundVariables } from "@/lib/features/quality/checks/variables";
import { Column } from "@/lib/features/quality/profile/column";
import { Headcount } from "@/lib/features/quality/profile/headcount";
import { KeyTable, NO_KEY } from "@/lib/features/quality/profile/key-table";
import type { Limits } from "@/lib/features/quality/profile/limits";
import { columnOfEntries } from "@/lib/formats/parquet/column";
import type { StataColumn } from "@/lib/formats/stata/column";
import { sides, type Pair, type Side } from "./pair";
import type { Table } from "./table";

export const NEWCOMER = -1;

/** For each row of the later file, that person's row in the earlier one. */
export type Match = Matched & { earlierRows: Int32Array };

type Files = { tables: Record<Side, Table>; pid: Pair | undefined; rounds: Pair[]; limits: Limits };

/** Far more combinations of year, wave and visit than a panel has. Any further ones count as one. */
const MAX_ROUNDS = 10_000;

/** Finds who is who: by `pid`, or where a person has several rows, by `pid` and the round. */
export async function matchPeople(
  tables: Record<Side, Table>,
  pairs: readonly Pair[],
  limits: Limits,
): Promise<{ match: Match | Obstacle; isEnough: IsEnough }> {
  const named = (name: string): Pair | undefined => pairs.find(({ definition }) => definition?.name === name);
  const files = { tables, pid: named("pid"), rounds: roundVariables.flatMap((name) => named(name) ?? []), limits };

  const headcounts = { before: new Headcount(capacityOf(files)), after: new Headcount(capacityOf(files)) };
  let match = await tryMatch(files, false, headcounts);
  if (match === "not-unique" && files.rounds.length > 0) match = await tryMatch(files, true);
  const most = Math.max(...sides.map((side) => headcounts[side].mostRowsOfTooFew()));
  return { match, isEnough: (rows) => rows > most };
}

const capacityOf = ({ tables, limits }: Files): number =>
  Math.min(tables.before.rows + tables.after.rows, limits.people);

async function tryMatch(
  files: Files,
  byRound: boolean,
  headcounts?: Record<Side, Headcount>,
): Promise<Match | Obstacle> {
  const { tables, pid, rounds, limits } = files;
  const keyTable = new KeyTable(capacityOf(files), limits.identifierBytes);
  const roundsOf = roundFinder(rounds);
  const earlierRows = new Int32Array(tables.after.rows);
  const chosen = [...rounds, ...(pid ? [pid] : [])];
  let [isUnique, hasAny, stayed] = [true, true, 0];

  for (const side of chosen.length > 0 ? sides : []) {
    const seen = new Uint8Array(keyTable.capacity);
    let [start, known] = [0, 0];
    for await (const columns of tables[side].read(chosen.map((pair) => pair[side]))) {
      const scopes = roundsOf(side, columns);
      const keys = pid && keyTable.keysOf(identifiers(pid, side, columns.at(-1)!), byRound ? scopes : null);
      headcounts?.[side].add(scopes.length, keys, scopes);
      for (const key of keys ?? []) {
        if (key === NO_KEY || seen[key]) isUnique = false;
        else seen[key] = 1;
        if (key !== NO_KEY) known++;
        if (side === "before") continue;
        // Keys are numbered as they are met, so an earlier file's unique keys are its row numbers.
        earlierRows[start++] = key < tables.before.rows ? key : NEWCOMER;
        if (key < tables.before.rows) stayed++;
      }
    }
    hasAny &&= known > 0;
  }

  if (keyTable.overflowed) return "too-many";
  if (!pid || !hasAny) return "no-pid";
  if (!isUnique) return "not-unique";
  if (stayed === 0) return "none-in-common";
  const by = [pid, ...(byRound ? rounds : [])].map(({ after }) => after.name);
  return { by, stayed, came: tables.after.rows - stayed, left: tables.before.rows - stayed, earlierRows };
}

function identifiers(pid: Pair, side: Side, stored: StataColumn): Column {
  const column = pid.columnOf(side, stored);
  if (!pid.isReadAsText || stored.type === "string") return column;
  return new Column(columnOfEntries("string", stored.codes, column.texts));
}

/** Numbers the rounds, alike in both files. A group's columns begin with those of `rounds`. */
function roundFinder(rounds: readonly Pair[]): (side: Side, columns: StataColumn[]) => Int32Array {
  const known = rounds.map(() => ({ values: new Map<number, number>(), combinations: new Map<number, number>() }));
  function numberOf(numbers: Map<number, number>, key: number): number {
    if (!numbers.has(key) && numbers.size < MAX_ROUNDS) numbers.set(key, numbers.size);
    return numbers.get(key) ?? MAX_ROUNDS;
  }
  return (side, columns) => {
    const scopes = new Int32Array(columns[0]!.codes.length);
    for (const [i, { values, combinations }] of known.entries()) {
      const { codes } = columns[i]!;
      const numbers = rounds[i]!.valuesOf(side, columns[i]!).map((value) => numberOf(values, value));
      for (let row = 0, last = -1, scope = 0; row < scopes.length; row++) {
        const combination = scopes[row]! * (MAX_ROUNDS + 1) + numbers[codes[row]!]!;
        if (combination !== last) scope = numberOf(combinations, (last = combination));
        scopes[row] = scope;
      }
    }
    return scopes;
  };
}

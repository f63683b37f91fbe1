import type { HeldRevision, StackCount, StackedRevision, StackHead, StackRows } from "@/lib/adapters/lake/lake";
import { UNKNOWN } from "@/lib/adapters/lake/stack/revision-marks";
import { FOLDER_COLUMNS, isInSlot, keysOf, REVISION_COLUMN } from "@/lib/adapters/lake/stack/stack-keys";
import { columnOf, stackDefinition } from "@/lib/adapters/lake/stack/stack-schema";
import { groupBy } from "@/lib/base/collections";
import { CuratorError, hasErrorCode, refusal } from "@/lib/base/errors";
import type { Dictionary } from "@/lib/core/dictionary/dictionary";
import type { SlotKeys } from "@/lib/core/names/slot-id";
import { commitIdOf, newCommitId } from "./history";
import { commitChange, NO_CHANGE, readLedger, type Entry, type Ledger } from "./ledger";
import { columnList } from "./sql";
import { EVERY_ROW, inSlot, stackClauses } from "./stack-sql";
import type { Table } from "./table";

/** The same for everyone, since a reader that finds no table may create it at the same time as the writer. */
const CREATION = commitIdOf("creation");

/** The ledger's entries, compared with the table's rows. `absent` are the labels known to have none there. */
export type Holdings = { entries: Entry[]; foreign: StackRows[]; absent: string[] };

const total = (parts: readonly StackRows[]): number => parts.reduce((sum, { rows }) => sum + rows, 0);

export const stackedRevisionOf = ({ revision, rows, dictionaryDigest, stackVersion }: Entry): StackedRevision => ({
  country: revision.country,
  year: revision.year,
  quarter: revision.quarter,
  label: revision.label,
  rows,
  dictionaryDigest,
  tableVersion: stackVersion,
  sourceVersion: revision.tableVersion,
});

/** One of the two global tables. */
export class StackTable {
  constructor(
    readonly table: Table,
    private readonly dictionary: Dictionary,
    /** Whether rows that leave it must leave no trace. */
    readonly isPurged: boolean,
  ) {}

  /** For whoever holds the lease. An adopted table starts empty, with the rows that it had in its history. */
  async open(how: "await" | "cancel"): Promise<Ledger> {
    await this.table.finishStatements(how);
    const reading = await readLedger(this.table);
    if (reading.state === "ours") return reading;
    if (reading.state === "missing") return this.create();

    await this.table.assertAdopted();
    const id = newCommitId();
    const traces = [{ label: UNKNOWN, seen: { version: reading.headVersion, where: EVERY_ROW } }];
    const sql = `CREATE OR REPLACE ${this.definition(id)}`;
    return commitChange(this.table, { anchor: null, entries: [], traces }, { ...NO_CHANGE, id, sql });
  }

  async contents(): Promise<HeldRevision[]> {
    const { entries, foreign } = await this.holdings(await this.open("await"));
    const unknown = {
      label: UNKNOWN,
      dictionaryDigest: UNKNOWN,
      tableVersion: 0,
      sourceVersion: null,
      isPresent: true,
    };
    return [
      ...entries.map((entry) => ({ ...stackedRevisionOf(entry), isPresent: entry.isIntact })),
      ...foreign.map(({ country, year, quarter, rows }) => ({ country, year, quarter, rows, ...unknown })),
    ];
  }

  async head(): Promise<StackHead> {
    const { anchor, entries } = (await this.read()) ?? (await this.create());
    const columns = (await this.table.fields()).map(columnOf);
    // Left out until they are stacked again, which keeps a release from taking rows that someone has changed.
    const revisions = entries.filter(({ isIntact }) => isIntact).map(stackedRevisionOf);
    return { tableVersion: anchor.version, columns, revisions, damaged: [] };
  }

  /** A warehouse cannot list a table's files. The labels in storage are those written since the last vacuum. */
  async count(exported: { labels: string[]; unclaimed: string[] }): Promise<StackCount> {
    const ledger = await this.read();
    const live = ledger ? await this.rowsIn(this.table.sql) : [];
    const labels = [...(live ?? []), ...(ledger?.traces ?? [])].map(({ label }) => label);
    return {
      live: live ?? [],
      labelsOnDisk: [...new Set([...labels, ...exported.labels])].sort(),
      leftovers: exported.unclaimed,
      damagedFiles: live ? [] : [`a file of ${this.table.name}`],
    };
  }

  async rowsAt(version: number): Promise<StackRows[]> {
    const rows = await this.rowsIn(this.table.at(version));
    if (rows) return rows;
    throw refusal(
      "STACK_VERSION_GONE",
      `Table ${this.table.name} has no version ${version}, or files of it have been purged.`,
      "Draft a new release.",
    );
  }

  async countRevisionRows(version: number): Promise<{ label: string | null; rows: number }[]> {
    return Array.from(
      groupBy(await this.rowsAt(version), ({ label }) => label),
      ([label, parts]) => ({
        label: label === UNKNOWN ? null : label,
        rows: total(parts),
      }),
    );
  }

  /** Of one slot, or of all. */
  async holdings(ledger: Ledger, slot?: SlotKeys): Promise<Holdings> {
    const noted = ledger.entries.filter(({ revision }) => !slot || isInSlot(revision, slot));
    const live = await this.rowsIn(this.table.sql, slot && inSlot(slot));
    if (live) return compare(noted, live);
    if (slot) return { entries: noted.map((entry) => ({ ...entry, isIntact: false })), foreign: [], absent: [] };

    // A file is missing, and only a query for each slot can tell whose.
    const slots: Holdings[] = [];
    for (const [first] of groupBy(noted, ({ revision }) => inSlot(revision)).values()) {
      slots.push(await this.holdings(ledger, first!.revision));
    }
    return {
      entries: slots.flatMap(({ entries }) => entries),
      foreign: slots.flatMap(({ foreign }) => foreign),
      absent: slots.flatMap(({ absent }) => absent),
    };
  }

  /** For those who hold no lease, and so take over nothing. Null with no such table. */
  async read(): Promise<Ledger | null> {
    const reading = await readLedger(this.table);
    if (reading.state !== "foreign") return reading.state === "ours" ? reading : null;
    await this.table.assertAdopted();
    throw new CuratorError("STACK_NOT_TAKEN_OVER", {
      message: `${this.table.name} has been adopted, but not stacked since.`,
      nextStep: "Run the daily job.",
      transient: true,
    });
  }

  /** By what the rows themselves say. Null when files are missing. */
  private async rowsIn(source: string, where = EVERY_ROW): Promise<StackRows[] | null> {
    const keys = FOLDER_COLUMNS.join(", ");
    const found = await this.table.selectIfPresent(
      `${keys}, count(*) AS n FROM ${source} WHERE ${where} GROUP BY ${keys} ORDER BY ${keys}`,
    );
    return (
      found?.map((row) => ({ ...keysOf(row), label: row[REVISION_COLUMN] ?? UNKNOWN, rows: Number(row.n) })) ?? null
    );
  }

  private async create(): Promise<Ledger> {
    const creation = { ...NO_CHANGE, id: CREATION, sql: `CREATE ${this.definition(CREATION)}` };
    try {
      return await commitChange(this.table, { anchor: null, entries: [], traces: [] }, creation);
    } catch (error) {
      const made = hasErrorCode(error, "DATABRICKS_CONFLICT") ? await this.read() : null;
      if (made) return made;
      throw error;
    }
  }

  private definition(id: string): string {
    return `TABLE ${this.table.sql} (${columnList(stackDefinition(this.dictionary).fields)}) ${stackClauses(id)}`;
  }
}

function compare(noted: readonly Entry[], live: readonly StackRows[]): Holdings {
  const isOf = (part: StackRows, { revision }: Entry): boolean =>
    part.label === revision.label && isInSlot(part, revision);
  const rowsOf = (entry: Entry): number => total(live.filter((part) => isOf(part, entry)));
  return {
    entries: noted.map((entry) => ({ ...entry, isIntact: entry.isIntact && rowsOf(entry) === entry.rows })),
    foreign: live.filter((part) => !noted.some((entry) => isOf(part, entry))),
    absent: noted.filter((entry) => rowsOf(entry) === 0).map(({ revision }) => revision.label),
  };
}

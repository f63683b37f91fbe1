import type { PinnedRevision, StackedRevision } from "@/lib/adapters/lake/lake";
import type { AlignedFile } from "@/lib/adapters/lake/stack/aligner";
import { UNKNOWN } from "@/lib/adapters/lake/stack/revision-marks";
import { assertBelong, assertLossesAccepted, type SlotRequest } from "@/lib/adapters/lake/stack/slot-request";
import { isInSlot } from "@/lib/adapters/lake/stack/stack-keys";
import { retypedColumns, stackDefinition } from "@/lib/adapters/lake/stack/stack-schema";
import type { Field } from "@/lib/formats/delta/snapshot";
import type { AlignedFiles } from "./aligned-files";
import { newCommitId } from "./history";
import { applied, commitChange, withTraces, writeLedger, type Arrival, type Entry, type Ledger } from "./ledger";
import {
  alterations,
  carrying,
  EVERY_ROW,
  replacedRows,
  selectAligned,
  selectStaying,
  stackClauses,
  unionOf,
} from "./stack-sql";
import { stackedRevisionOf, type StackTable } from "./stack-table";
import { stopGatheringStatistics } from "./statistics";

/** A revision that the stack is to hold, and the entry that holds it now. */
type Wanted = { revision: PinnedRevision; held: Entry | undefined };
type Written = Wanted & { aligned: AlignedFile };

/** One commit. `replaced` is the predicate of the rows that it takes out. */
type Plan = { written: Written[]; replaced: string; sql(id: string): string };

const labelOf = ({ revision }: { revision: PinnedRevision }): string => revision.label;

export async function replaceSlot(
  stack: StackTable,
  alignedFiles: AlignedFiles,
  request: SlotRequest,
): Promise<StackedRevision[]> {
  assertBelong(request.revisions, request.slot);
  const ledger = await stack.open("cancel");
  const { entries } = await new SlotReplacement(stack, alignedFiles, request, ledger).run();
  return entries.filter(({ revision }) => isInSlot(revision, request.slot)).map(stackedRevisionOf);
}

class SlotReplacement {
  private leaving: Entry[] = [];
  private hasForeignRows = false;
  private absent: string[] = [];
  /** Revisions that a changed dictionary leaves as they are. */
  private readonly unaffected = new Set<string>();

  constructor(
    private readonly stack: StackTable,
    private readonly alignedFiles: AlignedFiles,
    private readonly request: SlotRequest,
    private readonly ledger: Ledger,
  ) {}

  async run(): Promise<Ledger> {
    const { slot, revisions } = this.request;
    const { entries, foreign, absent } = await this.stack.holdings(this.ledger, slot);
    const wanted = revisions.map((revision) => ({
      revision,
      held: entries.find((entry) => labelOf(entry) === revision.label),
    }));
    this.leaving = entries.filter((entry) => !wanted.some(({ held }) => held === entry));
    this.hasForeignRows = foreign.length > 0;
    this.absent = absent;

    // A restriction comes this way, and must succeed whatever has become of the survey tables or the dictionary.
    if ((this.leaving.length > 0 || this.hasForeignRows) && wanted.every(({ held }) => held)) {
      const replaced = replacedRows(slot, wanted.map(labelOf));
      const sql = (id: string): string => `DELETE FROM ${this.stack.table.sql} WHERE ${carrying(id, replaced)}`;
      return this.commit({ written: [], replaced, sql });
    }
    const written = await this.align(wanted);
    return written.length + this.unaffected.size === 0 ? this.ledger : this.restack(wanted, written);
  }

  private async align(wanted: readonly Wanted[]): Promise<Written[]> {
    const written: Written[] = [];
    for (const { revision, held } of wanted) {
      if (held?.isIntact && held.revision.tableVersion === revision.tableVersion) {
        if (held.dictionaryDigest === this.alignedFiles.dictionary.digest) continue;
        if (held.planDigest === (await this.alignedFiles.planDigestOf(revision))) {
          this.unaffected.add(revision.label);
          continue;
        }
      }
      written.push({
        revision,
        held,
        aligned: await this.alignedFiles.withLocalCopy(revision, this.request.scratchDir),
      });
    }
    return written;
  }

  private async restack(wanted: readonly Wanted[], written: Written[]): Promise<Ledger> {
    const { table, isPurged } = this.stack;
    const { dictionary } = this.alignedFiles;
    const { slot, lossesAccepted } = this.request;
    const current = await table.fields();
    const elsewhere = this.ledger.entries.filter(({ revision }) => !isInSlot(revision, slot));
    const older = elsewhere.filter(({ dictionaryDigest }) => dictionaryDigest !== dictionary.digest);
    const retyped = retypedColumns(dictionary, current);
    if (retyped.length > 0) {
      const carried = await this.align(older.map((held) => ({ revision: held.revision, held })));
      const restacked = carried.map((one) => ({
        label: labelOf(one),
        before: one.held?.losses ?? [],
        after: one.aligned.fit.losses,
      }));
      assertLossesAccepted(table.name, retyped, restacked, lossesAccepted);
      written = [...written, ...carried];
    }

    const incoming = written.flatMap(({ aligned }) => aligned.columns);
    const hasOlderFiles = (): boolean => retyped.length === 0 && older.length > 0;
    const { fields } = stackDefinition(dictionary, { current, incoming, hasOlderFiles });
    const staying = (some: readonly { revision: PinnedRevision }[]): string[] =>
      some.map(labelOf).filter((label) => !written.some((one) => labelOf(one) === label));

    if (isPurged) await stopGatheringStatistics(table);

    // ALTER TABLE can neither retype a column nor, without column mapping, drop one.
    if (retyped.length > 0 || current.some(({ name }) => !fields.some((field) => field.name === name))) {
      const kept = selectStaying(table, fields, current, staying([...elsewhere, ...wanted]));
      const rows = unionOf([kept, ...written.map(({ aligned }) => selectAligned(fields, aligned))]);
      const sql = (id: string): string => `CREATE OR REPLACE TABLE ${table.sql} ${stackClauses(id)} AS ${rows}`;
      const ledger = await this.commit({ written, replaced: EVERY_ROW, sql });
      if (isPurged) await stopGatheringStatistics(table);
      await this.alter(await table.fields(), fields);
      return ledger;
    }

    await this.alter(current, fields);
    const inOrder = [...current, ...fields.filter(({ name }) => !current.some((field) => field.name === name))];
    const rows = unionOf(written.map(({ aligned }) => selectAligned(inOrder, aligned)));
    const replaced = replacedRows(slot, staying(wanted));
    const sql = (id: string): string => `INSERT INTO ${table.sql} REPLACE WHERE ${carrying(id, replaced)} ${rows}`;
    return this.commit({ written, replaced, sql });
  }

  private async alter(current: readonly Field[], fields: readonly Field[]): Promise<void> {
    for (const sql of alterations(this.stack.table, current, fields)) {
      await this.request.beforeCommit?.();
      await this.stack.table.write(sql);
    }
  }

  private async commit({ written, replaced, sql }: Plan): Promise<Ledger> {
    const { table } = this.stack;
    const { anchor, headVersion } = this.ledger;
    const { digest } = this.alignedFiles.dictionary;
    const outgoing = [...this.leaving, ...written.flatMap(({ held }) => held ?? [])];
    const mayHoldOthers = this.hasForeignRows || outgoing.some(({ isIntact }) => !isIntact);
    const seen = { version: headVersion, where: replaced };
    const departed = [...outgoing.map(labelOf), ...(mayHoldOthers ? [UNKNOWN] : [])].map((label) => ({ label, seen }));
    // Even a statement that fails may leave files.
    const traces = withTraces(
      this.ledger.traces,
      written.map((one) => ({ label: labelOf(one), seen: null })),
    );
    const entries = this.ledger.entries.map((entry) =>
      this.unaffected.has(labelOf(entry)) ? { ...entry, dictionaryDigest: digest } : entry,
    );
    const change = { leaving: this.leaving.map(labelOf), arriving: written.map(arrivalOf), traces: departed };

    await this.request.beforeCommit?.();
    const id = newCommitId();
    const takesRowsOut = this.hasForeignRows || outgoing.some((entry) => !this.absent.includes(labelOf(entry)));
    if (takesRowsOut || change.arriving.some(({ rows }) => rows > 0) || replaced === EVERY_ROW) {
      return commitChange(table, { anchor, entries, traces }, { ...change, id, sql: sql(id) });
    }
    // Delta makes no commit of a statement that moves no row.
    const ledger = { anchor, headVersion, traces, entries: applied(entries, change, anchor.version) };
    await writeLedger(table, { ...ledger, pending: null });
    return ledger;
  }
}

const arrivalOf = ({ revision, aligned: { rows, planDigest, fit } }: Written): Arrival => {
  const { label, table, tableVersion, country, year, quarter, survey } = revision;
  return {
    revision: { label, table, tableVersion, country, year, quarter, survey },
    rows,
    dictionaryDigest: fit.dictionaryDigest,
    planDigest,
    losses: fit.losses,
  };
};

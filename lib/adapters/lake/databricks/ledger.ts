import { z } from "zod";
import { UNKNOWN } from "@/lib/adapters/lake/stack/revision-marks";
import { castLosses } from "@/lib/core/surveys/cast-loss";
import { carries, changesRows, type Commit } from "./history";
import type { Table } from "./table";

// SQL cannot tag a stack's files, so where each revision came from is noted in the database. The ledger is written
// before a commit and never after it: each reading brings it up to the table's history.

const arrival = z.object({
  revision: z.object({
    label: z.string(),
    table: z.string(),
    tableVersion: z.number(),
    country: z.string(),
    year: z.number(),
    quarter: z.string().nullable(),
    survey: z.string(),
  }),
  rows: z.number(),
  dictionaryDigest: z.string(),
  planDigest: z.string(),
  losses: castLosses,
});

const entry = arrival.extend({
  stackVersion: z.number(),
  /** False once something else has written to the table, since nothing says which rows it changed. */
  isIntact: z.boolean(),
});

/** Rows that may lie in the table's storage, and where a query would find them if they had left the head. */
const trace = z.object({ label: z.string(), seen: z.object({ version: z.number(), where: z.string() }).nullable() });

/** Its `traces` count only once it is committed: until then, the rows that they point to are in the head. */
const change = z.object({ leaving: z.array(z.string()), arriving: z.array(arrival), traces: z.array(trace) });

const stored = z.object({
  /** Our newest commit. Finding it in the history is what shows that the table is still the one that we made. */
  anchor: z.object({ id: z.string(), version: z.number() }).nullable(),
  entries: z.array(entry),
  traces: z.array(trace),
  /** A commit that was about to be sent, and may or may not have been made. */
  pending: change.extend({ id: z.string() }).nullable(),
});

export type Arrival = z.infer<typeof arrival>;
export type Entry = z.infer<typeof entry>;
export type Trace = z.infer<typeof trace>;
export type LedgerChange = z.infer<typeof change>;
type Stored = z.infer<typeof stored>;

/** What a stack of ours holds at `headVersion`. */
export type Ledger = Pick<Stored, "entries" | "traces"> & {
  anchor: NonNullable<Stored["anchor"]>;
  headVersion: number;
};

export type Reading = { state: "missing" } | { state: "foreign"; headVersion: number } | ({ state: "ours" } & Ledger);

export const NO_CHANGE: LedgerChange = { leaving: [], arriving: [], traces: [] };

/** Makes the next purge vacuum, whichever revisions it allows. */
export const UNKNOWN_TRACE: Trace = { label: UNKNOWN, seen: null };

const keyOf = ({ name }: Table): string => `ledger ${name}`;

export const writeLedger = (table: Table, { anchor, entries, traces, pending }: Stored): Promise<void> =>
  table.adapterState.write(keyOf(table), { anchor, entries, traces, pending });

export async function readLedger(table: Table): Promise<Reading> {
  const noted = stored.nullable().parse(await table.adapterState.read(keyOf(table)));
  const history = await table.history(({ version }) => !noted || version <= (noted.anchor?.version ?? -1));
  const headVersion = history.at(-1)?.version;
  if (headVersion === undefined) return { state: "missing" };
  const ledger = noted && catchUp(noted, history);
  return ledger ? { state: "ours", ...ledger, headVersion } : { state: "foreign", headVersion };
}

function catchUp({ anchor, entries, traces, pending }: Stored, history: Commit[]): Omit<Ledger, "headVersion"> | null {
  const since = anchor;
  if (since && !history.some((commit) => commit.version === since.version && carries(commit, since.id))) return null;
  for (const commit of history.filter(({ version }) => version > (since?.version ?? -1))) {
    if (pending && carries(commit, pending.id)) {
      anchor = { id: pending.id, version: commit.version };
      entries = applied(entries, pending, commit.version);
      traces = withTraces(traces, pending.traces);
      pending = null;
    } else if (anchor && changesRows(commit)) {
      entries = entries.map((held) => ({ ...held, isIntact: false }));
      // A restore puts old files back in the head, so a query that reads them no longer shows a failed purge.
      if (commit.operation === "RESTORE") traces = traces.map(({ label }) => ({ label, seen: null }));
      traces = withTraces(traces, [UNKNOWN_TRACE]);
    }
  }
  return anchor && { anchor, entries, traces };
}

export function applied(entries: readonly Entry[], { leaving, arriving }: LedgerChange, stackVersion: number): Entry[] {
  const gone = new Set([...leaving, ...arriving.map(({ revision }) => revision.label)]);
  return [
    ...entries.filter(({ revision }) => !gone.has(revision.label)),
    ...arriving.map((one) => ({ ...one, stackVersion, isIntact: true })),
  ];
}

/** One for each label: the newest that says where its rows were seen. */
export function withTraces(traces: readonly Trace[], added: readonly Trace[]): Trace[] {
  const byLabel = new Map(traces.map((one) => [one.label, one]));
  for (const one of added) if (one.seen || !byLabel.has(one.label)) byLabel.set(one.label, one);
  return [...byLabel.values()];
}

/** Notes the change, sends the statement, and returns the ledger as of its commit. */
export async function commitChange(
  table: Table,
  before: Omit<Stored, "pending">,
  { id, sql, ...pending }: LedgerChange & { id: string; sql: string },
): Promise<Ledger> {
  await writeLedger(table, { ...before, pending: { ...pending, id } });
  const { version } = await table.commit(id, sql);
  const entries = applied(before.entries, pending, version);
  return { anchor: { id, version }, entries, traces: withTraces(before.traces, pending.traces), headVersion: version };
}

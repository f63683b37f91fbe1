import type { Warning } from "@/lib/base/errors";
import type { Finding } from "@/lib/base/probe-result";
import type { Harmonization } from "@/lib/core/dictionary/codes";
import type { Dictionary } from "@/lib/core/dictionary/dictionary";
import type { StackColumn } from "@/lib/core/dictionary/dictionary-column";
import type { SlotKeys } from "@/lib/core/names/slot-id";
import type { CastLoss } from "@/lib/core/surveys/cast-loss";
import type { PinnedRevision, RevisionIdentity } from "@/lib/core/surveys/revision-identity";
import type { Stack } from "@/lib/core/surveys/stacks";
import type { ColumnType } from "@/lib/formats/parquet/column";
import type { ExportHooks, ExportPart, ExportRequest } from "./release-export";
import type { ConvertedRevision } from "./stack/convert-revision";

export type { PinnedRevision, RevisionIdentity };

export type Variable = { name: string; type: string; label: string | null };

/** `name` is the Stata file's, and `column` the table's. `valueLabels` is null when the lake cannot tell them. */
export type SurveyVariable = {
  name: string;
  column: string;
  type: ColumnType;
  valueLabels: Record<string, string> | null;
};

/** A revision's rows, as local Parquet files of our own writing. */
export type SurveyFiles = { rows: number; variables: SurveyVariable[]; paths: string[] };

/** Calls `read` with a local copy of a revision's Stata file, if there still is one. */
export type WithStataFile = (
  read: (file: { localPath: string; displayName: string }) => Promise<void>,
) => Promise<void>;

/** How a revision fits the stack's dictionary. Counts and names only. */
export type StackFit = {
  dictionaryDigest: string;
  losses: CastLoss[];
  /** The variables outside the dictionary that have at least one value. */
  unknownColumns: string[];
  /** Rows whose own `countrycode` or `year` is filled and differs from the folder's. */
  rowsOfOtherCountry: number;
  rowsOfOtherYear: number;
};

export type RevisionSource = {
  localPath: string;
  displayName: string;
  /** What the caller has already made of the file, with the lake's dictionary. The lake then reads none of its rows. */
  converted?: ConvertedRevision;
  beforeCommit(): Promise<void>;
};

export type LoadedRevision = {
  tableVersion: number;
  rows: number;
  variables: Variable[];
  /** Null when the file has no such variable or leaves it empty. */
  harmonization: Harmonization | null;
  /** Whether any `hhid` is filled. */
  householdLevel: boolean;
  fit: StackFit;
  /** About the file itself: lettered missing codes, renamed variables, text that was not UTF-8. */
  warnings: Warning[];
};

export type StackedRevision = SlotKeys & {
  label: string;
  rows: number;
  dictionaryDigest: string;
  /** The version of the stack that brought these rows in. */
  tableVersion: number;
  /** The version of the survey table that they were read from. Null for rows that something else wrote. */
  sourceVersion: number | null;
};

/** `isPresent` is false when the log does not show its file to be there: by its size, and with a hash to check. */
export type HeldRevision = StackedRevision & { isPresent: boolean };

/** One table version of a stack. `damaged` are the labels of those whose file was found damaged, and still is. */
export type StackHead = {
  tableVersion: number;
  columns: StackColumn[];
  revisions: StackedRevision[];
  damaged: string[];
};

export type StackRows = SlotKeys & { label: string; survey: string; rows: number };

/** What a stack's files hold, whatever its log says. Files are named relative to the stack. */
export type StackCount = {
  /** The rows of the head's files, by their own `gld_revision` and keys. */
  live: StackRows[];
  /** Every `gld_revision` in any file under the stack, of any table version or of none. */
  labelsOnDisk: string[];
  /** Files that no commit names. */
  leftovers: string[];
  /** Files that cannot be read or are not as they were written, and files of the head that are missing. */
  damagedFiles: string[];
};

export type TableVersion = {
  version: number;
  /** Null when the version is not exactly one revision, as after a write by something else. */
  label: string | null;
  rows: number;
  /** Whether each of its files is there, as it was written. */
  filesPresent: boolean;
};

/** With no such table, there are no versions and the head is null. */
export type TableDescription = { versions: TableVersion[]; head: TableVersion | null };

export type SummaryColumn = { name: string; type: "string" | "integer" | "double" | "boolean"; comment: string };
export type SummaryRow = Readonly<Record<string, string | number | boolean | null>>;

/** A table's whole content. The rows are made only if the table is not yet made from this `source`. */
export type Replacement = {
  source: string;
  columns: readonly SummaryColumn[];
  makeRows(): Promise<readonly SummaryRow[]>;
  beforeCommit(): Promise<void>;
};

/** A writer commits moments after it places its files, so anything this old has no writer. */
export const LEFTOVER_AFTER_MS = 60 * 60_000;

/**
 * Where survey tables and stacks live. Every method can be killed at any point and called again.
 * The caller holds the lease on the table that it writes.
 */
export interface Lake {
  /** What its stacks are cast to. */
  readonly dictionary: Dictionary;

  /**
   * Makes the file the next version of its survey table, in one commit, or adopts the commit that already holds it.
   * `beforeCommit` runs once the file is fully read; if it throws, the table is untouched.
   * Adopting reads no row of the file. With `redo` it is converted again, and committed if the result differs. Either
   * way, a revision whose files are missing or damaged gets sound ones.
   */
  loadRevision(
    revision: RevisionIdentity,
    source: RevisionSource,
    options?: { redo?: boolean },
  ): Promise<LoadedRevision>;

  /** Commits the pinned revision back to the head of its table, unless it is there already. */
  restoreHead(revision: PinnedRevision): Promise<void>;

  /**
   * Reads the pinned revision from its table and measures it against today's dictionary. A lake that cannot tell
   * value labels which the stack needs asks for the Stata file. Without that, those numbers are stacked as digits.
   */
  measureFit(revision: PinnedRevision, withFile?: WithStataFile): Promise<StackFit>;

  /** Gives `read` the pinned revision's rows, which are valid until it ends. Needs no lease. */
  withSurveyFiles<Result>(revision: PinnedRevision, read: (files: SurveyFiles) => Promise<Result>): Promise<Result>;

  /** What the stack's own log says that it holds now. Creates the empty table on first use. */
  stackContents(stack: Stack): Promise<HeldRevision[]>;

  /**
   * One commit leaves the slot holding exactly these revisions; with nothing to change there is no commit.
   * Taking rows out never waits for a conversion. `beforeCommit` is as above. Returns what the slot now holds.
   *
   * A call that only takes revisions out leaves the others as they are. Any other call also restacks those of another
   * dictionary or another `tableVersion`. A column has one type in all of a table, so after the dictionary retypes one,
   * the first such call restacks every slot; it refuses if that costs values of a revision not in `lossesAccepted`.
   */
  replaceSlot(
    stack: Stack,
    slot: SlotKeys,
    revisions: readonly PinnedRevision[],
    beforeCommit?: () => Promise<void>,
    lossesAccepted?: ReadonlySet<string>,
  ): Promise<StackedRevision[]>;

  /**
   * Unlinks every file under the stack, of any table version or of none, that is not of an allowed revision, then
   * looks again and throws if one is left. Refuses while the head still holds such a revision. Returns the count.
   * It covers the stack's exports too: stored, gathered, or still being written.
   */
  purge(stack: Stack, allowedLabels: ReadonlySet<string>): Promise<number>;

  /** Reads the stack's Parquet files themselves, and notes any damage. */
  countStackRows(stack: Stack): Promise<StackCount>;

  /** The newest table version that we committed. Creates the empty table on first use. */
  stackHead(stack: Stack): Promise<StackHead>;

  /** How many rows each value of `gld_revision` has at a table version, read from the rows and not from the log. */
  countRevisionRows(stack: Stack, tableVersion: number): Promise<{ label: string | null; rows: number }[]>;

  /**
   * Stores the rows as zipped files, and returns the parts by format and then by country. Rows that a stored part of either
   * stack holds are not written again.
   * A file that is not as it was written is noted, and stops this and `countRevisionRows` with STACK_FILE_DAMAGED.
   */
  exportStack(request: ExportRequest, hooks: ExportHooks): Promise<ExportPart[]>;

  /** Gives a local copy of a stored part, with its hash, just checked. Throws EXPORT_GONE if it is no longer stored. */
  withLocalPart<Result>(
    stack: Stack,
    id: string,
    read: (path: string, sha256: string) => Promise<Result>,
  ): Promise<Result>;

  /** Puts parts and small text files together in a folder of the lake, in place of any of that name. Says where. */
  gatherExport(
    stack: Stack,
    name: string,
    parts: readonly ExportPart[],
    texts: Readonly<Record<string, string>>,
  ): Promise<string>;

  /** Removes every stored part but these, and whatever killed exports left. Gathered folders stay. */
  pruneExports(stack: Stack, keptIds: ReadonlySet<string>): Promise<void>;

  /** Reads every file of a survey table. */
  describeTable(table: string): Promise<TableDescription>;

  /** Remembers that a file of this revision is missing or damaged, until it is repaired. Needs no lease. */
  noteDamage(label: string): Promise<void>;

  /** Those that are noted. Opens no data file. */
  damagedAmong(labels: readonly string[]): Promise<string[]>;

  /**
   * Puts back or removes the revision's damaged files in both stacks and their exports, and forgets the note. The stack
   * job replaces what is then missing. Throws, and keeps the note, while the survey table lacks the revision's rows.
   */
  repair(revision: PinnedRevision): Promise<void>;

  /** Overwrites a small table, unless it holds exactly this already. Returns its version. */
  writeSummary(table: string, columns: readonly SummaryColumn[], rows: readonly SummaryRow[]): Promise<number>;

  /** Overwrites a small table, deletes the files of all its earlier versions, then looks again and throws if one is left. */
  replaceWithoutHistory(table: string, replacement: Replacement): Promise<void>;

  /** Whether such a table is missing, or holds only what a finished replacement left. If not, it may hold anything. */
  isAsReplaced(table: string): Promise<boolean>;

  /** Those columns of a summary that we wrote, as text. No rows if it is missing, or is no longer as we wrote it. */
  readSummary(table: string, columns: readonly string[]): Promise<(string | null)[][]>;

  /**
   * Unlinks what killed writers left in any table over an hour ago, and returns the count. Needs no lease.
   * The next commit to the same table or slot does this too; this is for those that get none.
   */
  removeLeftovers(): Promise<number>;

  /** English names by three-letter code. Only a lake that has been given a table of them has this. */
  countryNames?(): Promise<Record<string, string>>;

  probe(): Promise<Finding[]>;

  close(): Promise<void>;
}

/** Gives `work` a new folder, and removes it afterwards. */
export type InScratch = <Result>(work: (dir: string) => Promise<Result>) => Promise<Result>;

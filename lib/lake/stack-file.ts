import { posix } from "node:path";
import { sha256 } from "@/lib/text/digest";
import type { AlignedFile } from "./aligner";
import type { NewFile } from "./delta/delta-table";
import { rowsOf, type AddFile } from "./delta/snapshot";
import type { CastLoss, PinnedRevision, StackedRevision } from "./lake";
import { keysOf, partitionValuesOf } from "./stack-keys";
import { REVISION_TAG } from "./survey-table";

// A stack has one file for each revision. Tags in the log say where it came from, so the log alone tells what is stacked.

const TAGS = {
  table: "gld.sourceTable",
  tableVersion: "gld.sourceVersion",
  stackVersion: "gld.stackVersion",
  dictionary: "gld.dictionary",
  plan: "gld.plan",
  losses: "gld.losses",
};

/** Stands for the label of a file that something else wrote. It is no revision's, so the file is never kept. */
const UNKNOWN = "unknown";

/** In a file's name, so that a purge knows even a half-copied file that no commit names. */
export const markOf = (label: string): string => sha256(label).slice(0, 24);

export const markIn = (path: string): string | undefined => /^part-([\da-f]{24})-/.exec(posix.basename(path))?.[1];

export const newStackFile = (revision: PinnedRevision, aligned: AlignedFile, stackVersion: number): NewFile => ({
  path: aligned.path,
  rows: aligned.rows,
  size: aligned.size,
  mark: markOf(revision.label),
  partitionValues: partitionValuesOf(revision),
  tags: {
    [REVISION_TAG]: revision.label,
    [TAGS.table]: revision.table,
    [TAGS.tableVersion]: String(revision.tableVersion),
    [TAGS.stackVersion]: String(stackVersion),
    [TAGS.dictionary]: aligned.fit.dictionaryDigest,
    [TAGS.plan]: aligned.planDigest,
    [TAGS.losses]: JSON.stringify(aligned.fit.losses),
  },
});

export const labelOf = ({ tags }: AddFile): string => tags?.[REVISION_TAG] ?? UNKNOWN;
export const dictionaryDigestOf = ({ tags }: AddFile): string => tags?.[TAGS.dictionary] ?? UNKNOWN;
export const planDigestOf = ({ tags }: AddFile): string => tags?.[TAGS.plan] ?? UNKNOWN;
export const lossesOf = ({ tags }: AddFile): CastLoss[] => JSON.parse(tags?.[TAGS.losses] ?? "[]") as CastLoss[];

export const withDictionaryDigest = (file: AddFile, digest: string): AddFile => ({
  ...file,
  tags: { ...file.tags, [TAGS.dictionary]: digest },
});

export function sourceOf(file: AddFile): PinnedRevision | null {
  const table = file.tags?.[TAGS.table];
  if (table === undefined) return null;
  const tableVersion = Number(file.tags?.[TAGS.tableVersion]);
  return { ...keysOf(file.partitionValues), label: labelOf(file), table, tableVersion };
}

export function stackedRevisionOf(file: AddFile): StackedRevision {
  const { country, year, quarter } = keysOf(file.partitionValues);
  return {
    country,
    year,
    quarter,
    label: labelOf(file),
    rows: rowsOf(file),
    dictionaryDigest: dictionaryDigestOf(file),
    tableVersion: Number(file.tags?.[TAGS.stackVersion] ?? 0),
    sourceVersion: sourceOf(file)?.tableVersion ?? null,
  };
}

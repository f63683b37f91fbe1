import type { PinnedRevision, StackedRevision } from "@/lib/adapters/lake/lake";
import type { AlignedFile } from "@/lib/adapters/lake/stack/aligner";
import { markOf, REVISION_TAG, UNKNOWN } from "@/lib/adapters/lake/stack/revision-marks";
import { keysOf, partitionValuesOf } from "@/lib/adapters/lake/stack/stack-keys";
import type { CastLoss } from "@/lib/core/surveys/cast-loss";
import type { NewFile } from "@/lib/formats/delta/change";
import { SHA256_TAG } from "@/lib/formats/delta/content";
import { rowsOf, type AddFile } from "@/lib/formats/delta/snapshot";

// A stack has one file for each revision. Tags in the log say where it came from, so the log alone tells what is stacked.

const TAGS = {
  table: "gld.sourceTable",
  tableVersion: "gld.sourceVersion",
  stackVersion: "gld.stackVersion",
  dictionary: "gld.dictionary",
  plan: "gld.plan",
  losses: "gld.losses",
};

export const newStackFile = (revision: PinnedRevision, aligned: AlignedFile, stackVersion: number): NewFile => ({
  path: aligned.path,
  rows: aligned.rows,
  size: aligned.size,
  mark: markOf(revision.label),
  partitionValues: partitionValuesOf(revision),
  tags: {
    [REVISION_TAG]: revision.label,
    [SHA256_TAG]: aligned.sha256,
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

export const withDigests = (file: AddFile, dictionaryDigest: string, sha256: string): AddFile => ({
  ...file,
  tags: { ...file.tags, [TAGS.dictionary]: dictionaryDigest, [SHA256_TAG]: sha256 },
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

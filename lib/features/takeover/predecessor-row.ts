import { z } from "zod";
import { parseFolderName, versionKey, type SurveyIdentity } from "@/lib/core/names/folder-name";
import type { Classification } from "@/lib/core/surveys/classification";

/** Ten years of monthly releases. Every number up to the highest becomes a release, so a typing mistake must be refused. */
export const MAX_RELEASE = 120;

export const cellText = z.string().regex(/^\P{C}{1,400}$/u);
const tableVersion = z.int32().nonnegative().nullable();

/** What a row's `stacked_*` columns say of one stack. */
const stamp = z.object({
  /** When its survey was last written to the stack. The predecessor stamps every version of the survey again. */
  tableVersion,
  /** The first release that was made after it had been stamped. More than one if its columns disagree. */
  releases: z.array(z.int().min(1).max(MAX_RELEASE)).max(3),
  /** The table version from which that release was made. */
  releaseTableVersion: tableVersion,
});
export type Stamp = z.infer<typeof stamp>;

/** A row of the predecessor's `_ingestion_metadata`. Null is an empty cell or a missing column. */
export const predecessorRow = z.object({
  /** As a spreadsheet numbers it. */
  row: z.int32().positive(),
  /** A version folder's name, or a stack's or a release's. */
  name: cellText,
  table: cellText.nullable(),
  /** As it is spelt, since the predecessor kept only the exact text "Confidential" out of its Official Use table. */
  classification: cellText.nullable(),
  published: z.boolean().nullable(),
  stacking: z.boolean().nullable(),
  all: stamp,
  ouo: stamp,
});
export type PredecessorRow = z.infer<typeof predecessorRow>;

export type PredecessorExport = { fileName: string; rows: PredecessorRow[] };

export const STACK_NAME = /^GLD_HARMONIZED_(?<stack>ALL|OUO)(?:_V(?<number>\d+))?$/i;

export const isOfStack = ({ name }: PredecessorRow): boolean => STACK_NAME.test(name);

export const isStamped = ({ tableVersion, releases, releaseTableVersion }: Stamp): boolean =>
  tableVersion !== null || releases.length > 0 || releaseTableVersion !== null;

/** What the predecessor acted on: any text but Confidential was open. */
export const treatedAs = ({ classification }: PredecessorRow): Classification | null =>
  classification === null ? null : /^conf(idential)?$/i.test(classification) ? "Confidential" : "Official Use";

export function versionIdOf({ name }: PredecessorRow): string | null {
  const folder = parseFolderName(name);
  return folder.kind === "harmonized" ? versionKey(folder.identity) : null;
}

/** The predecessor also took "- Copy" folders and other collections, and loaded them into their survey's table. */
export function surveyOf({ name, table }: PredecessorRow): SurveyIdentity | null {
  const folders = [name.replace(/_V\d+(?![A-Z\d]).*/i, ""), table ?? ""].map(parseFolderName);
  return folders.find((folder) => folder.kind === "survey")?.identity ?? null;
}

export const byName = (a: { name: string }, b: { name: string }): number =>
  a.name.localeCompare(b.name, "en", { numeric: true });

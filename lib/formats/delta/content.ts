import { ifPresent, sha256OfFile } from "@/lib/base/disk";
import type { WrittenFile } from "@/lib/formats/parquet/parquet-file";
import { isDefinedAs, type Change, type Definition } from "./change";
import type { DeltaTable } from "./delta-table";
import { filesOf, type AddFile, type Snapshot } from "./snapshot";

export const SHA256_TAG = "gld.sha256";

export const hashOf = ({ tags }: AddFile): string | undefined => tags?.[SHA256_TAG];

/** All that one version of an unpartitioned table holds. The log keeps each file's hash. */
export type Content = { definition: Definition; files: WrittenFile[] };

export const withProperties = (definition: Definition, properties: Record<string, string>): Definition => ({
  ...definition,
  properties: { ...definition.properties, ...properties },
});

/** The commit that replaces a table's rows and schema. */
export const overwrite = (
  head: Snapshot | null,
  { definition, files }: Content,
  note: string,
  tags: Record<string, string> = {},
): Change => ({
  operation: "WRITE",
  note,
  definition,
  remove: filesOf(head),
  add: files.map(({ path, rows, size, sha256 }) => ({ path, rows, size, tags: { ...tags, [SHA256_TAG]: sha256 } })),
});

/** Whether the log says that the version is this content, to the byte. */
export function holds(snapshot: Snapshot, { definition, files }: Content): boolean {
  const logged = filesOf(snapshot).map(hashOf);
  return isDefinedAs(snapshot, definition) && logged.join() === files.map(({ sha256 }) => sha256).join();
}

/** Whether the version's files are on disk as they were written. */
export async function isIntact(table: DeltaTable, snapshot: Snapshot): Promise<boolean> {
  for (const file of filesOf(snapshot)) {
    if ((await ifPresent(sha256OfFile(table.pathOf(file)))) !== hashOf(file)) return false;
  }
  return true;
}

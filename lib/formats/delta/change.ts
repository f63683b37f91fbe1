import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  RETENTION,
  schemaStringOf,
  type Action,
  type AddFile,
  type Field,
  type Metadata,
  type Snapshot,
} from "./snapshot";
import { PROTOCOL } from "./writable";

// What a writer wants of a table, and the actions of the commit that says so.

export const ENGINE = "gld-curator";

export type Definition = {
  fields: readonly Field[];
  partitionColumns?: string[];
  description?: string;
  /** Named `gld.*`. They replace the earlier ones; properties set by others are kept. */
  properties?: Record<string, string>;
};

/** A finished Parquet file outside the table. It is linked in under a name of its own, and left where it is. */
export type NewFile = {
  path: string;
  rows: number;
  size: number;
  tags: Record<string, string>;
  partitionValues?: Record<string, string>;
  /** Goes into the file's name, where it can be seen without the log. */
  mark?: string;
};

export type Change = {
  operation: "CREATE TABLE" | "WRITE" | "RESTORE";
  /** Shown in the table's history. */
  note: string;
  /** Required for a new table. */
  definition?: Definition;
  add?: readonly NewFile[];
  /** Files that are in the folder already: of an earlier version, or live ones with new tags. */
  addAgain?: readonly AddFile[];
  remove?: readonly AddFile[];
  /** Saved with this commit's version, so that a retry can find it. */
  transactionId?: string;
  /** Where to clear away the files of killed writers: a folder within the table, or by default all of it. */
  tidy?: string;
};

function metadataFor(head: Snapshot | null, definition: Definition): Metadata {
  const kept = Object.entries(head?.metadata.configuration ?? {}).filter(([key]) => !key.startsWith("gld."));
  return {
    ...(head?.metadata ?? { id: randomUUID(), format: { provider: "parquet", options: {} }, createdTime: Date.now() }),
    description: definition.description ?? null,
    schemaString: schemaStringOf(definition.fields),
    partitionColumns: definition.partitionColumns ?? [],
    configuration: { ...Object.fromEntries(kept), ...RETENTION, ...definition.properties },
  };
}

export const isDefinedAs = (head: Snapshot, definition: Definition): boolean =>
  isDeepStrictEqual(metadataFor(head, definition), { description: null, ...head.metadata });

export function actionsOf(head: Snapshot | null, version: number, change: Change, added: AddFile[]): Action[] {
  const { operation, note, definition, transactionId, remove = [], addAgain = [] } = change;
  const timestamp = Date.now();
  const commitInfo = { timestamp, operation, operationParameters: {}, userMetadata: note, engineInfo: ENGINE };
  return [
    { commitInfo },
    ...(head ? [] : [{ protocol: PROTOCOL }]),
    ...(definition && !(head && isDefinedAs(head, definition)) ? [{ metaData: metadataFor(head, definition) }] : []),
    ...(transactionId ? [{ txn: { appId: transactionId, version } }] : []),
    ...remove.map(({ path }) => ({ remove: { path, deletionTimestamp: timestamp, dataChange: true } })),
    ...addAgain.map((file) => ({ add: { ...file, dataChange: !head?.files.has(file.path) } })),
    ...added.map((add) => ({ add })),
  ];
}

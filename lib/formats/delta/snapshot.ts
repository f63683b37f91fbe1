import { PathMap } from "./path-map";

// The actions of the Delta protocol at reader 1 and writer 2, and the state of a table that they add up to.

export type Protocol = {
  minReaderVersion: number;
  minWriterVersion: number;
  readerFeatures?: string[] | null;
  writerFeatures?: string[] | null;
};

export type Metadata = {
  id: string;
  description?: string | null;
  format: { provider: string; options: Record<string, string> };
  schemaString: string;
  partitionColumns: string[];
  configuration: Record<string, string>;
  createdTime?: number | null;
};

/** Revisions never expire. Delta refuses time travel beyond either of these, even when nothing was vacuumed. */
export const RETENTION = {
  "delta.logRetentionDuration": "interval 36500 days",
  "delta.deletedFileRetentionDuration": "interval 36500 days",
};

export type AddFile = {
  /** A URI, relative to the table. */
  path: string;
  partitionValues: Record<string, string | null>;
  size: number;
  modificationTime: number;
  dataChange: boolean;
  stats?: string | null;
  tags?: Record<string, string> | null;
};

type RemoveFile = { path: string; deletionTimestamp?: number | null; dataChange: boolean };

type Transaction = { appId: string; version: number };

export type Action = {
  protocol?: Protocol | null;
  metaData?: Metadata | null;
  add?: AddFile | null;
  remove?: RemoveFile | null;
  txn?: Transaction | null;
  commitInfo?: Record<string, unknown>;
};

export type Field = { name: string; type: string; nullable: boolean; metadata: Record<string, string> };

/** Never changed once made, so it can be held across an await. */
export type Snapshot = {
  version: number;
  protocol: Protocol;
  metadata: Metadata;
  files: PathMap<AddFile>;
  /** Files that only earlier versions hold. */
  removed: PathMap<RemoveFile>;
  transactions: ReadonlyMap<string, number>;
};

/** Null when the actions do not make a table. */
export function applyActions(base: Snapshot | null, actions: readonly Action[], version: number): Snapshot | null {
  let protocol = base?.protocol;
  let metadata = base?.metadata;
  const transactions = new Map(base?.transactions);
  const changes: { path: string; add?: AddFile; remove?: RemoveFile }[] = [];
  for (const { add, remove, txn, metaData, protocol: required } of actions) {
    protocol = required ?? protocol;
    metadata = metaData ?? metadata;
    if (txn) transactions.set(txn.appId, txn.version);
    if (add) changes.push({ path: add.path, add });
    if (remove) changes.push({ path: remove.path, remove });
  }
  const files = (base?.files ?? new PathMap<AddFile>()).with(changes.map(({ path, add }) => [path, add]));
  const removed = (base?.removed ?? new PathMap<RemoveFile>()).with(changes.map(({ path, remove }) => [path, remove]));
  return protocol && metadata ? { version, protocol, metadata, files, removed, transactions } : null;
}

export const field = (name: string, type: string, metadata: Record<string, string>): Field => ({
  name,
  type,
  nullable: true,
  metadata,
});

export const schemaStringOf = (fields: readonly Field[]): string => JSON.stringify({ type: "struct", fields });

export const fieldsOf = ({ metadata }: Pick<Snapshot, "metadata">): Field[] =>
  (JSON.parse(metadata.schemaString) as { fields: Field[] }).fields;

export const rowsOf = ({ stats }: AddFile): number =>
  (JSON.parse(stats ?? "{}") as { numRecords?: number }).numRecords ?? 0;

export const filesOf = (snapshot: Snapshot | null): AddFile[] => snapshot?.files.values() ?? [];

import { parquetReadObjects } from "hyparquet";
import { parquetWriteBuffer, type SchemaElement } from "hyparquet-writer";
import type { Action, Snapshot } from "./snapshot";

// A checkpoint is a Parquet file with a column for each kind of action, and a row for each action that still counts.

type Shape = "string" | "int" | "long" | "boolean" | "list" | "map" | { [member: string]: Shape };

const shapes = {
  protocol: { minReaderVersion: "int", minWriterVersion: "int" },
  metaData: {
    id: "string",
    name: "string",
    description: "string",
    format: { provider: "string", options: "map" },
    schemaString: "string",
    partitionColumns: "list",
    configuration: "map",
    createdTime: "long",
  },
  txn: { appId: "string", version: "long", lastUpdated: "long" },
  add: {
    path: "string",
    partitionValues: "map",
    size: "long",
    modificationTime: "long",
    dataChange: "boolean",
    stats: "string",
    tags: "map",
  },
  remove: { path: "string", deletionTimestamp: "long", dataChange: "boolean" },
} satisfies Record<string, Shape>;

const kinds = Object.keys(shapes) as (keyof typeof shapes)[];

export function encodeCheckpoint(snapshot: Snapshot): { bytes: Uint8Array; actions: number } {
  const actions: Action[] = [
    { protocol: snapshot.protocol },
    { metaData: snapshot.metadata },
    ...[...snapshot.transactions].map(([appId, version]) => ({ txn: { appId, version } })),
    ...snapshot.files.values().map((add) => ({ add: { ...add, dataChange: false } })),
    ...snapshot.removed.values().map((remove) => ({ remove: { ...remove, dataChange: false } })),
  ];
  const buffer = parquetWriteBuffer({
    schema: [
      { name: "schema", num_children: kinds.length },
      ...kinds.flatMap((kind) => elementsOf(kind, shapes[kind])),
    ],
    columnData: kinds.map((name) => ({ name, data: actions.map((action) => toParquet(action[name], shapes[name])) })),
    rowGroupSize: actions.length,
    statistics: false,
  });
  return { bytes: new Uint8Array(buffer), actions: actions.length };
}

/** Reads other engines' single-file checkpoints too. */
export async function decodeCheckpoint(bytes: Uint8Array): Promise<Action[]> {
  const rows = await parquetReadObjects({ file: new Uint8Array(bytes).buffer });
  // Through JSON, so that an action is the same whether it came from a commit or from here.
  const json = JSON.stringify(rows, (_, value: unknown) => (typeof value === "bigint" ? Number(value) : value));
  return JSON.parse(json) as Action[];
}

function toParquet(value: unknown, shape: Shape): unknown {
  if (value === null || value === undefined) return null;
  if (shape === "long") return BigInt(value as number);
  if (typeof shape === "string") return value;
  const members = value as Record<string, unknown>;
  return Object.fromEntries(Object.entries(shape).map(([name, inner]) => [name, toParquet(members[name], inner)]));
}

function elementsOf(name: string, shape: Shape): SchemaElement[] {
  const optional = { name, repetition_type: "OPTIONAL" } as const;
  switch (shape) {
    case "string":
      return [{ ...optional, type: "BYTE_ARRAY", converted_type: "UTF8" }];
    case "int":
      return [{ ...optional, type: "INT32" }];
    case "long":
      return [{ ...optional, type: "INT64" }];
    case "boolean":
      return [{ ...optional, type: "BOOLEAN" }];
    case "list":
      return [
        { ...optional, converted_type: "LIST", num_children: 1 },
        { name: "list", repetition_type: "REPEATED", num_children: 1 },
        ...elementsOf("element", "string"),
      ];
    case "map":
      return [
        { ...optional, converted_type: "MAP", num_children: 1 },
        { name: "key_value", repetition_type: "REPEATED", num_children: 2 },
        { name: "key", repetition_type: "REQUIRED", type: "BYTE_ARRAY", converted_type: "UTF8" },
        ...elementsOf("value", "string"),
      ];
    default: {
      const members = Object.entries(shape);
      return [{ ...optional, num_children: members.length }, ...members.flatMap((member) => elementsOf(...member))];
    }
  }
}

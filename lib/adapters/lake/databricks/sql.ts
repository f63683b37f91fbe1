import { refusal } from "@/lib/base/errors";
import type { Field } from "@/lib/formats/delta/snapshot";
import type { ColumnType } from "@/lib/formats/parquet/column";

// A warehouse takes no parameter markers in comments, properties or paths, so all text goes through these.

/** Spark fills in `${…}` before it parses, even after a backslash, so a dollar sign goes by its number. */
export function literal(text: string): string {
  const escaped = text
    .replace(/[\\']/g, "\\$&")
    .replace(/[$\p{Cc}]/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `'${escaped}'`;
}

export function identifier(name: string): string {
  if (name !== "" && !name.includes("${")) return `\`${name.replaceAll("`", "``")}\``;
  throw refusal("NAME_UNUSABLE", `"${name}" cannot be a name in Databricks.`, "Give it a name without ${ in it.");
}

export const qualified = (parts: readonly string[]): string => parts.map(identifier).join(".");

/** A Parquet file, or a folder of them, as a table to select from. */
export const parquetAt = (path: string): string => `parquet.${identifier(path)}`;

export const propertyList = (properties: Readonly<Record<string, string>>): string =>
  `TBLPROPERTIES (${Object.entries(properties)
    .map(([key, value]) => `${literal(key)} = ${literal(value)}`)
    .join(", ")})`;

/** SQL's name for each type that a survey or a stack can have. */
const SQL_TYPES: Record<ColumnType, string> = {
  byte: "tinyint",
  short: "smallint",
  integer: "int",
  float: "float",
  double: "double",
  string: "string",
};

export const sqlTypeOf = (type: string): string => SQL_TYPES[type as ColumnType] ?? type;

/** Null for a type that we never write. Under any collation but the binary one, different texts can be equal. */
export function deltaTypeOf(sqlType: string): string | null {
  const plain = sqlType.toLowerCase().replace(/^string collate (system\.builtin\.)?utf8_binary$/, "string");
  return Object.entries(SQL_TYPES).find(([, name]) => name === plain)?.[0] ?? null;
}

export const columnList = (fields: readonly Field[]): string =>
  fields
    .map(
      ({ name, type, metadata }) => `${identifier(name)} ${sqlTypeOf(type)} COMMENT ${literal(metadata.comment ?? "")}`,
    )
    .join(", ");

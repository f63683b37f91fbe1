import { refusal } from "@/lib/errors/curator-error";
import type { Field } from "@/lib/lake/delta/snapshot";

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

/** SQL's name for each type that Delta's log spells otherwise. */
const SQL_TYPES = new Map([
  ["byte", "tinyint"],
  ["short", "smallint"],
  ["integer", "int"],
]);

export const sqlTypeOf = (type: string): string => SQL_TYPES.get(type) ?? type;

export const deltaTypeOf = (sqlType: string): string =>
  [...SQL_TYPES].find(([, name]) => name === sqlType)?.[0] ?? sqlType;

export const columnList = (fields: readonly Field[]): string =>
  fields
    .map(
      ({ name, type, metadata }) => `${identifier(name)} ${sqlTypeOf(type)} COMMENT ${literal(metadata.comment ?? "")}`,
    )
    .join(", ");

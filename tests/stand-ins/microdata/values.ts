import { createHash } from "node:crypto";

/** Ids count up from 1 for each table, and are never used again. */
export class Ids {
  readonly last: Record<string, number> = {};
  next = (table: string) => (this.last[table] = (this.last[table] ?? 0) + 1);
}

export const now = () => Math.floor(Date.now() / 1000);
export const isoTime = (seconds: number) => new Date(seconds * 1000).toISOString().replace(".000Z", "+00:00");
export const sqlTime = (seconds: number) => isoTime(seconds).slice(0, 19).replace("T", " ");

export const digest = (algorithm: string, text: string) => createHash(algorithm).update(text).digest("hex");

/** A value as it comes back from the database: text, or null. */
export const column = (value: unknown) => (value === undefined || value === null ? null : String(value));

/** The named columns of a row, null where it has none. */
export const columns = (names: string, row = {}) =>
  Object.fromEntries(names.split(" ").map((name) => [name, column(row[name])]));

export const without = (object: object, names: string) =>
  Object.fromEntries(Object.entries(object).filter(([name]) => !names.split(" ").includes(name)));

/** Drops blank values at every depth, and whatever is left empty by that. */
export function withoutBlanks(value) {
  if (typeof value !== "object" || value === null) {
    return value === null || value === false || String(value).trim() === "" ? undefined : value;
  }
  const kept = Object.entries(value)
    .map(([key, inner]) => [key, withoutBlanks(inner)])
    .filter(([, inner]) => inner !== undefined);
  if (kept.length === 0) return undefined;
  return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
}

/** The columns that both sites fill from a study's description. */
export function summaryOf({ study_desc: study }) {
  const names = (list) => (Array.isArray(list) ? list.map(({ name }) => name).join(", ") : "");
  const years = (study?.study_info?.coll_dates ?? [])
    .flatMap(({ start, end }) => [start, end])
    .map((date) => parseInt(date))
    .filter(Boolean);
  return {
    title: study?.title_statement?.title ?? "",
    year_start: String(years.length > 0 ? Math.min(...years) : 0),
    year_end: String(Math.max(0, ...years)),
    nation: names(study?.study_info?.nation),
    authoring_entity: names(study?.authoring_entity),
  };
}

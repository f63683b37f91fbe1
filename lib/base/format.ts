// One formatter, since `toLocaleString` makes a new one at each call.
const whole = new Intl.NumberFormat("en-US");
const list = new Intl.ListFormat("en-GB");

export const formatNumber = (value: number): string => whole.format(value);

/** "1 version", "2,047 versions". */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

/** "A", "A and B", "A, B and C". */
export const listed = (items: readonly string[]): string => list.format(items);

/** At most `most` items, the last of which may stand for the rest: "A, B and 7 others". */
export const listedBriefly = (items: readonly string[], most: number): string =>
  listed(items.length <= most ? items : [...items.slice(0, most - 1), counted(items.length - most + 1, "other")]);

export const twoDigits = (value: number): string => String(value).padStart(2, "0");

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** For what a person typed, at the end of a sentence of ours. */
export const withFullStop = (text: string): string => text.replace(/(?<![.!?])$/, ".");

export const formatDay = (date: Date): string => date.toISOString().slice(0, 10);

export const formatTime = (date: Date): string => `${formatDay(date)} ${date.toISOString().slice(11, 16)} UTC`;

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

/** A share from 0 to 1, as "12.3%". */
export const formatShare = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** For a figure of any size, with no more digits than a reader can use. */
export const formatFigure = (value: number): string =>
  value.toLocaleString(
    "en-US",
    Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2, useGrouping: "min2" },
  );

/** "just now", "5 min", "3 h", "12 d". */
export function formatAge(since: Date, now: Date): string {
  const minutes = Math.floor((now.getTime() - since.getTime()) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} d`;
}

export function formatDuration(ms: number): string {
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`;
}

/** The start of a text, on one line. */
export function excerpt(text: string, length = 120): string {
  const characters = [...text.slice(0, 2 * length + 2).replace(/\s+/g, " ")];
  return characters.length > length ? `${characters.slice(0, length).join("")}…` : characters.join("");
}

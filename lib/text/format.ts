export const formatNumber = (value: number): string => value.toLocaleString("en-US");

/** "1 version", "2,047 versions". */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

/** "A", "A and B", "A, B, and C". */
export const listed = (items: readonly string[]): string => new Intl.ListFormat("en").format(items);

export const formatDay = (date: Date): string => date.toISOString().slice(0, 10);

export const formatTime = (date: Date): string => `${formatDay(date)} ${date.toISOString().slice(11, 16)} UTC`;

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

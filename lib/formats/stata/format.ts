export type NumberType = "byte" | "short" | "integer" | "float" | "double";

/** How a variable is stored in a row. Stata calls `short` int, and `integer` long. */
export type Storage = { type: NumberType | "string" | "strL" | "alias"; width: number };

const releases = [104, 105, 108, 110, 111, 113, 114, 115, 117, 118, 119, 120, 121];

export const isReadable = (release: number): boolean => releases.includes(release);

/** From 117 on, the sections of a file are wrapped in tags. */
export const isTagged = (release: number): boolean => release >= 117;

/** 119 and 121 are 118 and 120 with room for more than 32,767 variables. */
const isWide = (release: number): boolean => release === 119 || release === 121;

type Field =
  | "variableCount"
  | "rowCount"
  | "typeCode"
  | "name"
  | "format"
  | "label"
  | "characteristicLength"
  | "longStringVariable"
  | "longStringRow";

/** The width in bytes of each field that differs between releases. */
export const fieldWidths = (release: number): Record<Field, number> => ({
  variableCount: isWide(release) ? 4 : 2,
  rowCount: release >= 118 ? 8 : 4,
  typeCode: isTagged(release) ? 2 : 1,
  name: release >= 118 ? 129 : release >= 110 ? 33 : 9,
  format: release >= 118 ? 57 : release >= 114 ? 49 : release >= 105 ? 12 : 7,
  label: release >= 118 ? 321 : release >= 108 ? 81 : 32,
  characteristicLength: release >= 110 ? 4 : 2,
  longStringVariable: isWide(release) ? 3 : release >= 118 ? 2 : 4,
  longStringRow: release >= 118 ? 8 : 4,
});

const numberStorage: Storage[] = [
  { type: "byte", width: 1 },
  { type: "short", width: 2 },
  { type: "integer", width: 4 },
  { type: "float", width: 4 },
  { type: "double", width: 8 },
];

const fixedString = (width: number, widest: number): Storage | undefined =>
  width >= 1 && width <= widest ? { type: "string", width } : undefined;

/** Undefined for a type code that the release does not have. */
export function storageOf(release: number, code: number): Storage | undefined {
  if (release <= 110) return numberStorage["bilfd".indexOf(String.fromCharCode(code))] ?? fixedString(code - 127, 128);
  if (!isTagged(release)) return numberStorage[code - 251] ?? fixedString(code, 244);
  if (code === 32768) return { type: "strL", width: 8 };
  if (code === 65525 && release >= 120) return { type: "alias", width: 0 };
  return numberStorage[65530 - code] ?? fixedString(code, 2045);
}

/** The value of `.`, the lowest missing code. From 113 on, `.a` to `.z` lie above it. */
export function firstMissing(release: number, type: NumberType): number {
  if (type === "float") return 2 ** 127;
  if (type === "double") return 2 ** 1023;
  const highest = { byte: 127, short: 32_767, integer: 2_147_483_647 }[type];
  return release >= 113 ? highest - 26 : highest;
}

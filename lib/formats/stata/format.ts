export type NumberType = "byte" | "short" | "integer" | "float" | "double";

/** How a variable is stored in a row. Stata calls `short` int, and `integer` long. */
export type Storage = { type: NumberType | "string" | "strL" | "alias"; width: number };

const formats = [104, 105, 108, 110, 111, 113, 114, 115, 117, 118, 119, 120, 121];

export const isReadable = (format: number): boolean => formats.includes(format);

/** From 117 on, the sections of a file are wrapped in tags. */
export const isTagged = (format: number): boolean => format >= 117;

/** 119 and 121 are 118 and 120 with room for more than 32,767 variables. */
const isWide = (format: number): boolean => format === 119 || format === 121;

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

/** The width in bytes of each field that differs between formats. */
export const fieldWidths = (format: number): Record<Field, number> => ({
  variableCount: isWide(format) ? 4 : 2,
  rowCount: format >= 118 ? 8 : 4,
  typeCode: isTagged(format) ? 2 : 1,
  name: format >= 118 ? 129 : format >= 110 ? 33 : 9,
  format: format >= 118 ? 57 : format >= 114 ? 49 : format >= 105 ? 12 : 7,
  label: format >= 118 ? 321 : format >= 108 ? 81 : 32,
  characteristicLength: format >= 110 ? 4 : 2,
  longStringVariable: isWide(format) ? 3 : format >= 118 ? 2 : 4,
  longStringRow: format >= 118 ? 8 : 4,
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

/** Undefined for a type code that the format does not have. */
export function storageOf(format: number, code: number): Storage | undefined {
  if (format <= 110) return numberStorage["bilfd".indexOf(String.fromCharCode(code))] ?? fixedString(code - 127, 128);
  if (!isTagged(format)) return numberStorage[code - 251] ?? fixedString(code, 244);
  if (code === 32768) return { type: "strL", width: 8 };
  if (code === 65525 && format >= 120) return { type: "alias", width: 0 };
  return numberStorage[65530 - code] ?? fixedString(code, 2045);
}

/** The value of `.`, the lowest missing code. From 113 on, `.a` to `.z` lie above it. */
export function firstMissing(format: number, type: NumberType): number {
  if (type === "float") return 2 ** 127;
  if (type === "double") return 2 ** 1023;
  const highest = { byte: 127, short: 32_767, integer: 2_147_483_647 }[type];
  return format >= 113 ? highest - 26 : highest;
}

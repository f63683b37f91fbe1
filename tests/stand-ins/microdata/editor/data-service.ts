import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import type { StataColumn } from "@/lib/formats/stata/column";
import { StataFile } from "@/lib/formats/stata/stata-file";
import { extensionOf } from "@/tests/stand-ins/microdata/files";

type Cell = string | number | null;
type Column = { name: string; cells: Cell[]; label?: string; format?: string; valueLabels?: object | null };

const MOST_CATEGORIES = 100;

function cellsOf(column: StataColumn): Cell[] {
  if (column.type !== "string") {
    return Array.from(column.codes, (code) => (Number.isNaN(column.numbers[code]) ? null : column.numbers[code]));
  }
  const { bytes, starts, lengths } = column;
  return Array.from(column.codes, (code) => bytes.toString("utf8", starts[code], starts[code] + lengths[code]) || null);
}

async function readStata(bytes: Buffer): Promise<Column[]> {
  const folder = await mkdtemp(join(tmpdir(), "gld-data-service-"));
  try {
    await writeFile(join(folder, "data.dta"), bytes);
    return await StataFile.read(join(folder, "data.dta"), "data.dta", (file) => {
      const groups = Array.from(file.rowGroups(), (group) => group.map(cellsOf));
      return file.variables.map((variable, i) => ({ ...variable, cells: groups.flatMap((group) => group[i]) }));
    });
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function readCsv(bytes: Buffer): Promise<Column[]> {
  const [names, ...rows] = parse(bytes, { cast: true });
  return names.map((name, i) => ({ name, cells: rows.map((row) => (row[i] === "" ? null : row[i])) }));
}

const asFloat = (value: number) => (Number.isInteger(value) ? value.toFixed(1) : String(value));

function statisticsOf(numbers: number[]) {
  const sorted = numbers.toSorted((a, b) => a - b);
  const average = (values: number[], freedom: number) => values.reduce((sum, value) => sum + value, 0) / freedom;
  const mean = average(numbers, numbers.length);
  const squares = numbers.map((value) => (value - mean) ** 2);
  const stdev = Math.sqrt(average(squares, numbers.length - 1));
  return { min: asFloat(sorted[0]), max: asFloat(sorted.at(-1)!), mean: asFloat(mean), stdev: asFloat(stdev) };
}

/** Any variable of whole numbers with few values gets frequencies, labelled or not. */
function categoriesOf(values: Cell[], valueLabels: object) {
  const distinct = [...new Set(values)].sort((a, b) => Number(a) - Number(b));
  if (distinct.length > MOST_CATEGORIES || !distinct.every(Number.isInteger)) return undefined;
  return distinct.map((value) => ({
    value: String(value),
    stats: [{ type: "freq", value: String(values.filter((other) => other === value).length) }],
    labl: valueLabels[value!],
  }));
}

function describe({ name, label = "", format, valueLabels, cells }: Column, index: number) {
  const values = cells.filter((cell) => cell !== null);
  const isNumeric = values.length > 0 && values.every((value) => typeof value === "number");
  const statistics = isNumeric ? statisticsOf(values) : {};
  const var_catgry = isNumeric ? categoriesOf(values, valueLabels ?? {}) : undefined;
  const interval = var_catgry ? "discrete" : "contin";
  const counts = { vald: String(values.length), invd: String(cells.length - values.length) };
  const var_format = {
    ...{ type: isNumeric ? "numeric" : "character", schema: "other" },
    ...(format && { readstat_type: isNumeric ? "double" : "string", data_format: format, is_date: false }),
  };
  const forNumbers = "wgt min max mean mean_wgt stdev stdev_wgt".split(" ").map((type) => [type, isNumeric]);
  return {
    ...{ vid: `V${index + 1}`, name, labl: label, var_intrvl: interval, interval_type: interval },
    loc_width: format && parseInt(format.slice(1)),
    var_valrng: { range: { UNITS: "REAL", count: values.length, min: statistics.min, max: statistics.max } },
    var_sumstat: Object.entries({ ...counts, ...statistics }).map(([type, value]) => ({ type, value })),
    var_catgry,
    var_catgry_labels: Object.entries(valueLabels ?? {}).map(([value, labl]) => ({ value: Number(value), labl })),
    ...{ var_format, var_format_original: var_format },
    sum_stats_options: {
      ...{ freq: Boolean(var_catgry), missing: true, vald: true, invd: true },
      ...Object.fromEntries(forNumbers),
    },
  };
}

/** A .dta or CSV file's dictionary, and its rows as CSV. Null, and no error, for a file that cannot be read. */
export async function analyse(name: string, bytes: Buffer) {
  const columns = await (extensionOf(name) === "dta" ? readStata(bytes) : readCsv(bytes)).catch(() => null);
  if (!columns) return null;
  const rows = columns[0].cells.map((_, row) => columns.map(({ cells }) => cells[row]));
  const csv = Buffer.from(stringify([columns.map((column) => column.name), ...rows]));
  return { variables: columns.map(describe), rows: rows.length, csv };
}

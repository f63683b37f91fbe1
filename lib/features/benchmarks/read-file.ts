import { buffer } from "node:stream/consumers";
import { fromBufferPromise } from "yauzl";
import { CuratorError, hasErrorCode, refusal } from "@/lib/base/errors";
import { formatBytes, formatNumber, listedBriefly } from "@/lib/base/format";
import {
  benchmarkCountry,
  isPossible,
  PERCENT,
  seriesNamed,
  type BenchmarkSeries,
  type BenchmarkValue,
} from "@/lib/core/benchmark-series";
import { isCountry } from "@/lib/core/names/country-name";
import { MAX_HEADER_ROW, MAX_WORKBOOK_BYTES } from "@/lib/formats/workbook/limits";
import { csvRows } from "@/lib/formats/workbook/read-csv";
import { quoted } from "@/lib/formats/workbook/sheet";

/** Packed or unpacked. */
export const MAX_BENCHMARK_BYTES = MAX_WORKBOOK_BYTES;
const MAX_ROWS = 400_000;
const MAX_ZIP_ENTRIES = 100;

/** `skipped` names the indicators that nothing here uses. */
export type BenchmarkFile = { values: BenchmarkValue[]; skipped: string[] };

const SHAPES = "Give a CSV file with the columns country, year, indicator and value, or the World Bank's CSV download.";
const unusable = (message: string, nextStep = SHAPES): CuratorError =>
  refusal("BENCHMARKS_UNREADABLE", `${message} No benchmark was read.`, nextStep);
const tooLarge = (message: string): CuratorError => unusable(message, "Split it, or keep only the indicators in use.");

/** Reads a table of `country,year,indicator,value`, or the World Bank's download as a CSV file or a zip. */
export async function readBenchmarkFile(fileName: string, bytes: Buffer): Promise<BenchmarkFile> {
  if (bytes.length > MAX_BENCHMARK_BYTES)
    throw tooLarge(`${fileName} is larger than ${formatBytes(MAX_BENCHMARK_BYTES)}.`);
  const start = bytes.toString("hex", 0, 4);
  if (start === "d0cf11e0") throw isWorkbook(fileName);
  if (start.startsWith("1f8b")) throw unusable(`${fileName} is packed with gzip.`, "Unpack it, and give the CSV file.");
  const files = start.startsWith("504b") ? await unpack(fileName, bytes) : [{ name: fileName, bytes }];
  return valuesOf(
    fileName,
    files.flatMap((file) => entriesOf(file.name, file.bytes)),
  );
}

const isWorkbook = (name: string): CuratorError => unusable(`${name} is a workbook.`, "Save its sheet as a CSV file.");

async function unpack(fileName: string, bytes: Buffer): Promise<{ name: string; bytes: Buffer }[]> {
  const files = [];
  try {
    const zip = await fromBufferPromise(bytes);
    if (zip.entryCount > MAX_ZIP_ENTRIES) throw tooLarge(`${fileName} holds more than ${MAX_ZIP_ENTRIES} files.`);
    let size = 0;
    for await (const entry of zip.eachEntry()) {
      const name = entry.fileName.split("/").at(-1) ?? "";
      if (entry.fileName.startsWith("xl/") || name === "content.xml") throw isWorkbook(fileName);
      if (!/\.csv$/i.test(name) || /^\.|metadata/i.test(name)) continue;
      if ((size += entry.uncompressedSize) > MAX_BENCHMARK_BYTES)
        throw tooLarge(`${fileName} unpacks to more than ${formatBytes(MAX_BENCHMARK_BYTES)}.`);
      files.push({ name, bytes: await buffer(await zip.openReadStreamPromise(entry)) });
    }
  } catch (error) {
    if (error instanceof CuratorError) throw error;
    throw unusable(`${fileName} is a zip that is damaged or has a password.`, "Download it again, or unpack it.");
  }
  if (files.length === 0) throw unusable(`${fileName} holds no CSV file of figures.`);
  return files;
}

/** By preference. */
const HEADINGS = {
  country: ["countrycode", "iso3", "iso3c", "country"],
  indicator: ["indicatorcode", "seriescode", "indicator"],
  year: ["year", "time"],
  value: ["value"],
};
const plain = (heading: string): string => heading.toLowerCase().replace(/[^a-z\d]/g, "");

/** A year is in a column of its own, or is a heading: `2019`, R's `X2019`, or DataBank's `2019 [YR2019]`. */
function layoutOf(row: string[]) {
  const headings = row.map(plain);
  const [country = -1, indicator = -1, year = -1, value = -1] = Object.values(HEADINGS).map((names) =>
    headings.indexOf(names.find((name) => headings.includes(name)) ?? "?"),
  );
  const years = headings.flatMap((heading, column) => {
    const found = /^(?:x|yr)?([12]\d{3})(?:yr\1)?$/.exec(heading)?.[1];
    return found ? { year: found, column } : [];
  });
  const isLong = year >= 0 && value >= 0;
  const score = [country, indicator, year, value].filter((column) => column >= 0).length + Math.min(years.length, 1);
  return { country, indicator, year, value, years, isLong, score };
}

type Entry = { where: string; country: string; indicator: string; year: string; text: string };

function rowsOf(name: string, bytes: Buffer): string[][] {
  try {
    const rows = csvRows(name, bytes, (row) => layoutOf(row).score, MAX_ROWS + 1);
    if (rows.length > MAX_ROWS) throw tooLarge(`${name} has more than ${formatNumber(MAX_ROWS)} rows.`);
    return rows.map((row) => row.map((cell) => cell.replace(/\p{Cf}/gu, "").trim()));
  } catch (error) {
    if (!hasErrorCode(error, "WORKBOOK_UNREADABLE")) throw error;
    throw unusable((error as Error).message, "Correct the quotation marks. If the file was cut short, get it again.");
  }
}

/** As the World Bank, R, pandas, Stata and Excel write a missing value. */
const GAP = /^(?:|\.{1,3}|[-–—]|#?n\/?[ad]|nan|null|none)$/i;

function entriesOf(name: string, bytes: Buffer): Entry[] {
  const rows = rowsOf(name, bytes);
  const headerRow = rows
    .slice(0, MAX_HEADER_ROW)
    .map(layoutOf)
    .findIndex(({ country, indicator, isLong, years }) => country >= 0 && indicator >= 0 && (isLong || years[0]));
  const header = rows[headerRow];
  if (!header) throw unusable(`${name} has no row of headings that names the country, year, indicator and value.`);
  const layout = layoutOf(header);

  return rows.slice(headerRow + 1).flatMap((row, index) => {
    const where = `${name}, row ${headerRow + index + 2}`;
    const [country = "", indicator = ""] = [row[layout.country], row[layout.indicator]];
    // Notes under the table have no indicator, and joined files repeat their headings.
    if (!indicator || plain(indicator) === plain(header[layout.indicator] ?? "")) return [];
    if (layout.isLong && row.slice(header.length).some(Boolean))
      throw unusable(`${where} has more cells than headings.`, "Put quotation marks around a number with a comma.");
    const cells = layout.isLong ? [{ year: row[layout.year] ?? "", column: layout.value }] : layout.years;
    return cells
      .map(({ year, column }) => ({ where, country, indicator, year, text: row[column] ?? "" }))
      .filter(({ text }) => !GAP.test(text));
  });
}

/** `47,25` and `1.234.567` can be read in one way only. They say how the file's `47,251` is meant. */
const DECIMAL_COMMA = /^(?:[\d.]+,(?:\d{1,2}|\d{4,}|\d+e.*)|\d{4,},\d+|\d+(?:\.\d{3})+,\d+|\d+(?:\.\d{3}){2,})$/i;

function numberIn(text: string, series: BenchmarkSeries, hasDecimalComma: boolean): number {
  const isShare = series.scale === PERCENT;
  const bare = text.replace(isShare ? /[\s%]/g : /[\s'’]/g, "");
  const [group, point] = (isShare ? bare.includes(",") : hasDecimalComma) ? [".", ","] : [",", "."];
  const isGrouped = new RegExp(`^[1-9]\\d{0,2}(?:[${group}]\\d{3})+(?:[${point}]\\d*)?$`).test(bare);
  const number = (isGrouped ? bare.replaceAll(group, "") : bare).replace(point, ".");
  return /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i.test(number) ? Number(number) : NaN;
}

/** Rates that are never as low as 1%, so a file that has them so gives fractions. */
const ALWAYS_LARGE = [
  "participation",
  "employment",
  "services",
  "femaleShare",
  "urbanShare",
  "aged0to14",
  "aged15to64",
];

function valuesOf(fileName: string, entries: Entry[]): BenchmarkFile {
  const hasDecimalComma = entries.some(({ text }) => DECIMAL_COMMA.test(text.replace(/\s/g, "")));
  const [values, skipped] = [new Map<string, BenchmarkValue>(), new Set<string>()];
  const countries = new Map<string, boolean>();

  for (const entry of entries) {
    const refuse = (problem: string, nextStep: string): CuratorError =>
      unusable(`${entry.where}: ${problem}`, nextStep);
    const series = seriesNamed(entry.indicator);
    if (!series) {
      skipped.add(entry.indicator);
      continue;
    }
    const country = benchmarkCountry(entry.country);
    if (!/^[A-Z]{3}$/.test(country))
      throw refuse(`${quoted(entry.country)} is not a country's code.`, "Give its three letters, such as KEN.");
    if (!countries.has(country)) countries.set(country, isCountry(country));
    // The World Bank lists regions and income groups among the countries.
    if (!countries.get(country)) continue;

    if (!/^[12][,. ]?\d{3}(?:[.,]0+)?$/.test(entry.year))
      throw refuse(`${quoted(entry.year)} is not a year.`, "Give annual figures, with years such as 2019.");
    const year = Number(entry.year.replace(/\D/g, "").slice(0, 4));
    const value = numberIn(entry.text, series, hasDecimalComma);
    const isFraction = value > 0 && value < 1 && ALWAYS_LARGE.includes(series.measures?.indicator ?? "");
    if (!isPossible(series, value) || isFraction) {
      const wanted = series.scale === PERCENT ? "a percentage up to 100, such as 62.5" : "a number of 0 or more";
      throw refuse(`${quoted(entry.text)} cannot be a value of ${series.id}.`, `Give ${wanted}, or leave it empty.`);
    }
    const key = `${country} ${year} ${series.id}`;
    if ((values.get(key)?.value ?? value) !== value)
      throw refuse(`an earlier row gives another value of ${series.id} for ${country} in ${year}.`, "Keep only one.");
    values.set(key, { country, year, series: series.id, value });
  }

  if (values.size > 0) return { values: [...values.values()], skipped: [...skipped] };
  if (skipped.size === 0) throw unusable(`${fileName} has no figure of any country.`);
  throw unusable(
    `${fileName} has only indicators that are not used: ${listedBriefly([...skipped].map(quoted), 4)}.`,
    "Give WDI's or ILOSTAT's codes, such as SP.POP.TOTL. Settings lists them under Benchmarks.",
  );
}

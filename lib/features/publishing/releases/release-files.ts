import { stringify } from "csv-stringify/sync";
import type { ExportPart } from "@/lib/adapters/lake/release-export";
import { groupBy } from "@/lib/base/collections";
import { sha256 } from "@/lib/base/digest";
import { counted } from "@/lib/base/format";
import { storedFinishedFiles, type FinishedFile } from "@/lib/core/db/stored";
import { columnFinder, dictionary } from "@/lib/core/dictionary/dictionary";
import { releaseName } from "@/lib/core/names/release-name";
import { DEFAULT_FORMAT, formatIds, releaseFormats, type FormatId } from "@/lib/core/release-formats";
import { versionNameOf } from "@/lib/core/surveys/revision-identity";
import type { Release } from "./releases";

const csv = (rows: unknown[][]): string =>
  stringify(rows, { record_delimiter: "windows", escape_formulas: true, quoted_match: /[\r\n]/ });

/** The labels of a stack column's codes, where the dictionary gives any. */
export function codesOf(column: string): [value: string, label: string][] {
  const allowed = columnFinder(dictionary)(column)?.allowed;
  return allowed?.kind === "codes" ? Object.entries(allowed.labels) : [];
}

export const manifestCsv = ({ entries, tableVersion, dictionaryDigest }: Release): string =>
  csv([
    ["slot", "version", "sha256", "rows", "approver", "table_version", "dictionary_digest"],
    ...entries.map((one) => [
      one.slot,
      one.version,
      one.sha256,
      one.rows,
      one.approver,
      tableVersion,
      dictionaryDigest,
    ]),
  ]);

function codebookCsv({ columns }: Release): string {
  const codes = (name: string): string =>
    codesOf(name)
      .map((code) => code.join(" = "))
      .join("; ");
  return csv([
    ["name", "type", "label", "codes"],
    ...columns.map(({ name, type, label }) => [name, type, label, codes(name)]),
  ]);
}

export type TextFile = { fileName: string; title: string; type: string; text: string };

/** The manifest names people and counts rows, so it is gated like the data. */
export const releaseTexts = (release: Release): TextFile[] => [
  { fileName: `${releaseName(release)}_codebook.csv`, title: "Codebook", type: "doc/tec", text: codebookCsv(release) },
  {
    fileName: `${releaseName(release)}_manifest.csv`,
    title: "Manifest",
    type: "dat/micro",
    text: manifestCsv(release),
  },
];

/** The default is not named, so that the digests of releases in it stay the same. */
export const storedFormat = (format: FormatId): { format?: FormatId } => (format === DEFAULT_FORMAT ? {} : { format });

/** The formats in which a release was prepared, whichever a new one would have. */
export function formatsOf({ publication }: Release): FormatId[] {
  const parts = storedFinishedFiles.parse(publication.files).filter(({ partId }) => partId);
  const formats = formatIds.filter((id) => parts.some(({ format = DEFAULT_FORMAT }) => format === id));
  return formats.length > 0 ? formats : [DEFAULT_FORMAT];
}

export function releaseFiles(
  release: Release,
  parts: readonly ExportPart[],
  author: string,
  nameOfCountry: (code: string) => string,
): FinishedFile[] {
  const data = [...groupBy(parts, ({ format, country }) => `${format} ${country}`).values()].flatMap((group) =>
    group.map(({ id, format, country, fileName, size, sha256, rows, labels }, index) => ({
      fileName,
      title: `${nameOfCountry(country)}${releaseFormats[format].titleSuffix}${group.length > 1 ? `, part ${index + 1} of ${group.length}` : ""} (${counted(rows, "row")})`,
      type: "dat/micro",
      author,
      size,
      sha256,
      sources: labels.map(versionNameOf),
      partId: id,
      ...storedFormat(format),
    })),
  );
  const texts = releaseTexts(release).map(({ text, ...file }) => ({
    ...file,
    author,
    size: Buffer.byteLength(text),
    sha256: sha256(text),
    sources: [],
  }));
  return [...data, ...texts];
}

// The library as a history leaves it. This says what is in the folders, and nothing about what follows from that.

export type Classification = "Official Use" | "Confidential";
export type Survey = { name: string; country: string; year: number; series: string; isPanel: boolean };

/** Two surveys of one series and its panel, a rival for one of their slots, and another country's series of that name. */
export const SURVEYS: readonly Survey[] = [
  { country: "KEN", year: 2016, series: "LFS", isPanel: false },
  { country: "KEN", year: 2016, series: "HBS", isPanel: false },
  { country: "KEN", year: 2017, series: "LFS", isPanel: false },
  { country: "KEN", year: 2016, series: "LFS", isPanel: true },
  { country: "THA", year: 2016, series: "LFS", isPanel: false },
].map((one) => ({ ...one, name: `${one.country}_${one.year}_${one.series}${one.isPanel ? "-PANEL" : ""}` }));

/** Files with one `bytes` are the same file. The country and the year are those in its rows. */
export type Data = { bytes: number; country: string; year: number };

/** `field` is its Classification field. `terms` stands for the rest of its words, and `spacing` for all that is not words. */
export type Readme = { field: Classification | null; terms: number; spacing: number };

export type Folder = { survey: Survey; adaptation: number; data: Data; readmes: readonly Readme[] };

/** By the folder's name. */
export type Shelf = ReadonlyMap<string, Folder>;

export const folderName = ({ survey, adaptation }: Pick<Folder, "survey" | "adaptation">): string =>
  `${survey.name}_V01_M_V${String(adaptation).padStart(2, "0")}_A_GLD`;

export const slotName = ({ country, year }: Survey): string => `${country}-${year}`;

const BY_NAME = new Map(SURVEYS.map((survey) => [survey.name, survey]));

/** Of a version or a revision. */
export const surveyOf = (name: string): Survey => BY_NAME.get(name.slice(0, name.indexOf("_V")))!;

export function textOf({ field, terms, spacing }: Readme): string {
  const value =
    { "Official Use": "OFFICIAL_USE", Confidential: "CONFIDENTIAL" }[field!] ?? "CONFIDENTIAL| OFFICIAL_USE";
  const lines = [`Classification: ${value}`, ...["", "Received in March.", "Reçu en avril."].slice(terms, terms + 1)];
  return lines.join(spacing % 2 ? "\r\n\r\n" : "\n") + "\n".repeat(spacing + 1);
}

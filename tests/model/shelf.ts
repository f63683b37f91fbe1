// The library as a history leaves it. This says what is in the folders, and nothing about what follows from that.

export type Classification = "Official Use" | "Confidential";
export type Survey = { country: string; year: number; series: string; isPanel: boolean };

/** Two surveys of one series and its panel, a rival for one of their slots, and another country's series of that name. */
export const SURVEYS: readonly Survey[] = [
  { country: "KEN", year: 2016, series: "LFS", isPanel: false },
  { country: "KEN", year: 2016, series: "HBS", isPanel: false },
  { country: "KEN", year: 2017, series: "LFS", isPanel: false },
  { country: "KEN", year: 2016, series: "LFS", isPanel: true },
  { country: "THA", year: 2016, series: "LFS", isPanel: false },
];

/** Files with one `bytes` are the same file. The country and the year are those in its rows. */
export type Data = { bytes: number; country: string; year: number };

/** `field` is its Classification field. `terms` stands for the rest of its words, and `spacing` for all that is not words. */
export type Readme = { field: Classification | null; terms: number; spacing: number };

export type Folder = { survey: Survey; adaptation: number; data: Data; readmes: readonly Readme[] };

/** By the folder's name. */
export type Shelf = ReadonlyMap<string, Folder>;

export const surveyName = ({ country, year, series, isPanel }: Survey): string =>
  `${country}_${year}_${series}${isPanel ? "-PANEL" : ""}`;

export const folderName = ({ survey, adaptation }: Pick<Folder, "survey" | "adaptation">): string =>
  `${surveyName(survey)}_V01_M_V${String(adaptation).padStart(2, "0")}_A_GLD`;

export const slotName = ({ country, year }: Survey): string => `${country}-${year}`;

const ROOT = "https://github.com/worldbank/gld/tree/main/Support/B%20-%20Country%20Survey%20Details";

type Survey = {
  country: string;
  survey: string;
  /** The folder's name, where a person has given it. */
  alias?: string;
  /** Chooses among folders such as "PLFS 2017 - 2024" and "PLFS 2025 - current". */
  year?: number;
};
type Folder = { path: string; name: string; from: number; to: number };

const YEARS = / \(?(\d{4})(?: ?[-–] ?(\d{4}|current|present))?\)?$/i;

const spelling = (name: string): string =>
  name
    .trim()
    .toUpperCase()
    .replace(/[-_ ]+/g, "-");

/**
 * A survey's documentation on GitHub, given the listing's folders: "ALB", "IDN/SAKERNAS" and so on.
 * The country's folder stands in when it has no survey folders, or when the year does not pick one.
 */
export function documentationUrl(folders: readonly string[], { country, survey, alias, year }: Survey): string | null {
  const inCountry = folders
    .map((path) => path.split("/"))
    .filter(([code]) => code?.toUpperCase() === country.toUpperCase());
  const countryFolder = inCountry[0]?.[0];
  if (countryFolder === undefined) return null;
  const surveyFolders = inCountry.flatMap(([code, name]) =>
    name === undefined || spelling(name) === "UTILITIES" ? [] : [folderOf(`${code}/${name}`, name)],
  );

  // An alias that matches nothing gives no link, so that the mistake is noticed.
  const names = alias?.trim() ? [spelling(alias)] : namesOf(survey);
  for (const name of names) {
    const exact = surveyFolders.find(({ path }) => spelling(path) === spelling(`${countryFolder}/${name}`));
    if (exact) return linkTo(exact.path);
    const periods = surveyFolders.filter((folder) => folder.name === name);
    if (periods.length === 0) continue;
    return linkTo(
      periods.find(({ from, to }) => year !== undefined && from <= year && year <= to)?.path ?? countryFolder,
    );
  }
  return surveyFolders.length === 0 && !alias?.trim() ? linkTo(countryFolder) : null;
}

/** The whole name first, then ever less of it: ILFS-ZNZ is documented under ILFS. */
function namesOf(survey: string): string[] {
  const words = spelling(survey).split("-");
  return words.map((_, dropped) => words.slice(0, words.length - dropped).join("-"));
}

function folderOf(path: string, name: string): Folder {
  const [, from, to = from] = YEARS.exec(name) ?? [];
  return { path, name: spelling(name.replace(YEARS, "")), from: Number(from), to: Number(to) || Infinity };
}

const linkTo = (path: string): string => `${ROOT}/${path.split("/").map(encodeURIComponent).join("/")}`;

import { groupBy } from "@/lib/base/collections";
import type { SurveyIdentity } from "@/lib/core/names/folder-name";
import type { ReleaseKey } from "@/lib/core/names/release-name";
import { classifications } from "@/lib/core/surveys/classification";
import type { Stack } from "@/lib/core/surveys/stacks";
import { byName, isOfStack, isStamped, surveyOf, type PredecessorRow, type Stamp } from "./predecessor-row";

/** One of the predecessor's releases, with every survey that it might hold and the likeliest version of each. */
export type PastRelease = ReleaseKey & {
  tableVersion: number | null;
  holds: { survey: SurveyIdentity; row: PredecessorRow }[];
};

/** `rows` are its own, likeliest first. `traces` are whichever rows may have brought its data into the stack. */
type StackedSurvey = { survey: SurveyIdentity; rows: [PredecessorRow, ...PredecessorRow[]]; traces: Stamp[] };

/**
 * Every release up to the highest that the file names, since the predecessor counts from 1. A survey is left out of one
 * only where the file shows that it came later: a manifest that lacks it would hide the release from a restriction.
 */
export function pastReleases(file: readonly PredecessorRow[], stack: Stack): PastRelease[] {
  const versions = file.filter((row) => !isOfStack(row));
  const surveys = stackedSurveys(versions, stack);
  const stamps = file.map((row) => row[stack]);
  // A release's table version shows that there was one, even where its number is missing.
  const atLeast = stamps.some(({ releaseTableVersion }) => releaseTableVersion) ? 1 : 0;
  const last = Math.max(atLeast, ...stamps.flatMap(({ releases }) => releases));

  return Array.from({ length: last }, (_, index): PastRelease => {
    const number = index + 1;
    const pins = stamps.flatMap((stamp) => (stamp.releases.includes(number) ? (stamp.releaseTableVersion ?? []) : []));
    const tableVersion = pins.length > 0 ? Math.max(...pins) : null;
    // If no version has its number, then numbers were overwritten or never written, and a later one proves nothing.
    const isMarked = versions.some((row) => row[stack].releases.includes(number));

    const isIn = (stamp: Stamp): boolean =>
      stamp.releases.some((first) => first <= number) || (stamp.tableVersion ?? Infinity) <= (tableVersion ?? -1);
    const cameLater = (stamp: Stamp): boolean =>
      !isIn(stamp) &&
      ((tableVersion !== null && stamp.tableVersion !== null) || (isMarked && stamp.releases.length > 0));
    // A new version has the older ones stamped again, and then only their release numbers tell that they were there.
    const isRuledOut = ({ rows, traces }: StackedSurvey): boolean =>
      traces.every(cameLater) && (isMarked || rows.length === 1);

    const holds = surveys
      .filter((stacked) => !isRuledOut(stacked))
      .map(({ survey, rows }) => ({ survey, row: rows.find((row) => isIn(row[stack])) ?? rows[0] }));
    return { stack, number, tableVersion, holds };
  });
}

function stackedSurveys(versions: readonly PredecessorRow[], stack: Stack): StackedSurvey[] {
  const hasStamps = versions.some((row) => isStamped(row[stack]));
  const mayHaveEntered = (row: PredecessorRow): boolean =>
    hasStamps
      ? isStamped(row[stack]) || (stack === "ouo" && enteredUnstamped(row))
      : stack === "all" || row.classification !== "Confidential";

  const byTable = groupBy(versions, ({ table }) => table?.toLowerCase());
  const bySurvey = groupBy(versions.toSorted(likeliestFirst), (row) => surveyOf(row)?.tableName);
  return [...bySurvey.values()].flatMap((rows) => {
    const survey = surveyOf(rows[0]);
    // The predecessor stacked whatever a table held, and some quarters of one year shared a table.
    const sharers = [...new Set(rows.flatMap(({ table }) => table?.toLowerCase() ?? []))].flatMap(
      (table) => byTable.get(table) ?? [],
    );
    const traces = [...rows, ...sharers].filter(mayHaveEntered).map((row) => row[stack]);
    return survey && traces.length > 0 ? { survey, rows, traces } : [];
  });
}

/** Any text but "Confidential" went into the Official Use table, and only "Official Use" was stamped for it. */
const enteredUnstamped = ({ all, classification, stacking }: PredecessorRow): boolean =>
  isStamped(all) &&
  (classification === null ? stacking === true : !classifications.some((one) => one === classification));

const likeliestFirst = (a: PredecessorRow, b: PredecessorRow): number =>
  Number(b.stacking) - Number(a.stacking) || Number(!a.classification) - Number(!b.classification) || byName(b, a);

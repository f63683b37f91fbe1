import type { Classification } from "@/lib/core/surveys/classification";
import { currentClassification } from "@/lib/core/surveys/survey-state";
import type { MatchedFolder } from "./match-rows";
import { byName, isStamped, treatedAs, type PredecessorRow } from "./predecessor-row";

export type Difference = {
  name: string;
  /** As the file spells it. */
  theirs: string | null;
  /** What the READMEs read. */
  parsed: Classification | null;
  /** What it counts as, once a person has approved it. */
  confirmed: Classification | null;
  isPublished: boolean;
  /** The predecessor stacked a survey's table, whichever version that held, so any version's stamp counts. */
  isInOpenStack: boolean;
  /** It may have been given out as Official Use, and is not known to be. */
  isLeak: boolean;
};

const OFFICIAL_USE = /^(?:official[ _-]?use(?:[ _-]?only)?|ouo)$/i;

/** The versions that we read or count differently. Possible leaks come first, and of those the Confidential ones. */
export function compareClassifications(folders: readonly MatchedFolder[]): Difference[] {
  const stamped = folders.filter(({ rows }) => hasOpenStamp(rows));
  const inOpenStack = new Set(stamped.map(({ survey }) => survey.id));

  const differences = folders.flatMap(({ name, rows, survey, version }): Difference[] => {
    const row = rows.find((one) => treatedAs(one) === "Official Use") ?? rows.find(treatedAs);
    const [theirs, treated] = row ? [row.classification, treatedAs(row)] : [null, null];
    const { parsed } = version;
    const confirmed = currentClassification(version);
    const isOdd = treated === "Official Use" && !OFFICIAL_USE.test(theirs ?? "");
    // Correcting a row by hand took nothing out of the Official Use table.
    const wasCorrected = treated === "Confidential" && hasOpenStamp(rows);
    if (!isOdd && !wasCorrected && treated === parsed && treated === (confirmed ?? parsed)) return [];

    const isPublished = rows.some((one) => one.published);
    const isInOpenStack = inOpenStack.has(survey.id);
    const wasOpen = treated === "Official Use" || isInOpenStack || (treated === null && isPublished);
    const isLeak = wasOpen && (confirmed ?? parsed) !== "Official Use";
    return [{ name, theirs, parsed, confirmed, isPublished, isInOpenStack, isLeak }];
  });
  return differences.sort((a, b) => gravity(b) - gravity(a) || byName(a, b));
}

const hasOpenStamp = (rows: PredecessorRow[]): boolean => rows.some(({ ouo }) => isStamped(ouo));

const gravity = ({ isLeak, confirmed, parsed }: Difference): number =>
  isLeak ? 1 + Number((confirmed ?? parsed) === "Confidential") : 0;

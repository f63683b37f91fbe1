import type { CheckResult } from "@/lib/core/surveys/profile";
import type { Check, Heading, Severity } from "./check";
import { classificationChecks } from "./classification-checks";
import { consistencyChecks } from "./consistency-checks";
import { editionChecks } from "./edition-checks";
import { bimonthlyCheck, leftOutCheck } from "./figure-checks";
import { fileChecks } from "./file-checks";
import { householdChecks } from "./household-checks";
import { missingChecks } from "./missing-checks";
import { benchmarkHeadings, breakHeading, jumpHeading } from "./outside-checks";
import { patternChecks } from "./pattern-checks";
import { textChecks } from "./text-checks";
import { unreportedCodes } from "./unreported-codes";
import { valueChecks } from "./value-checks";
import { valueLabels } from "./value-labels";
import { wageChecks } from "./wage-checks";
import { weightChecks } from "./weight-checks";

/** The GLD team's blocks 1, 3, 4 and 5. Their block 2, the benchmarks, reads no rows. */
const blocks = {
  Format: [
    fileChecks,
    valueChecks,
    valueLabels,
    editionChecks,
    textChecks,
    unreportedCodes,
    weightChecks,
    householdChecks,
    consistencyChecks,
  ].flat(),
  "Missing values": [...missingChecks, leftOutCheck],
  "Pairs of variables": [...classificationChecks, ...patternChecks],
  Wages: [...wageChecks, bimonthlyCheck],
};

/** In the order of a profile's results. */
export const allChecks: readonly Check[] = Object.values(blocks).flat();

export type CheckDescription = { title: string; expected: string; block: string; severity: Severity };

const headings = { ...blocks, Benchmarks: benchmarkHeadings, Series: [jumpHeading, breakHeading] };

const byId = new Map(
  Object.entries<Heading[]>(headings).flatMap(([block, checks]) =>
    checks.map((check) => [check.id, { ...check, block }] as const),
  ),
);

/** A flagged check is titled with what was found. Null for a check that a stored profile names but that is gone. */
export function describeCheck({ id, status }: Pick<CheckResult, "id" | "status">): CheckDescription | null {
  const check = byId.get(id);
  if (!check) return null;
  const { title, flaggedTitle, expected, block, severity } = check;
  return { title: status === "flagged" ? flaggedTitle : title, expected, block, severity };
}

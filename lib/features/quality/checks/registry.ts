import type { Check, Severity } from "./check";
import { classificationChecks } from "./classification-checks";
import { consistencyChecks } from "./consistency-checks";
import { fileChecks } from "./file-checks";
import { householdChecks } from "./household-checks";
import { missingChecks } from "./missing-checks";
import { patternChecks } from "./pattern-checks";
import { valueChecks } from "./value-checks";
import { wageChecks } from "./wage-checks";

/** The GLD team's blocks 1, 3, 4 and 5. Their block 2 needs figures from outside. */
const blocks = {
  Format: [...fileChecks, ...valueChecks, ...householdChecks, ...consistencyChecks],
  "Missing values": missingChecks,
  "Pairs of variables": [...classificationChecks, ...patternChecks],
  Wages: wageChecks,
};

/** In the order of a profile's results. */
export const catalogue: readonly Check[] = Object.values(blocks).flat();

export type CheckDescription = { title: string; expected: string; block: string; severity: Severity };

const descriptions = new Map<string, CheckDescription>(
  Object.entries(blocks).flatMap(([block, checks]) =>
    checks.map(({ id, title, expected, severity }) => [id, { title, expected, block, severity }] as const),
  ),
);

/** Null for a check that a stored profile names but the catalogue no longer has. */
export const describeCheck = (id: string): CheckDescription | null => descriptions.get(id) ?? null;

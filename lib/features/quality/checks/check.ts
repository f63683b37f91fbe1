import type { CheckResult } from "@/lib/core/surveys/profile";
import type { Later, Survey } from "./survey";
import { named } from "./wording";

/** Only an error stops an approval. The others inform. */
export type Severity = "error" | "contradiction" | "oddity" | "information";

/** `observed` has counts, shares and variable names, and never a value from a row. It is only ever shown. */
export type Verdict = Omit<CheckResult, "id">;

export type Heading = {
  /** Stored with each result and each waiver, so it never changes. */
  id: string;
  /** The good outcome. */
  title: string;
  /** What was found, when the check is flagged. */
  flaggedTitle: string;
  expected: string;
  severity: Severity;
};

export type Check = Heading & {
  /** Called before the one pass over the rows, to ask for whatever the verdict will need. */
  prepare(survey: Survey): Later<Verdict>;
};

export const passed = (observed: string, rowsAffected: 0 | null = null): Verdict => ({
  status: "passed",
  observed,
  rowsAffected,
});

export const flagged = (
  observed: string,
  rowsAffected: number | null = null,
  found: Pick<Verdict, "faults" | "measures"> = {},
): Verdict => ({ status: "flagged", observed, rowsAffected, ...found });

export const notChecked = (why: string): Verdict => ({ status: "not-checked", observed: why, rowsAffected: null });

export const tooLarge = notChecked("The file is too large for this check.");

export const hasValues = (survey: Survey, name: string): boolean => (survey.variables.get(name)?.filled ?? 0) > 0;

/** Not checked, if one of the variables is absent or wholly missing. */
export function lacking(survey: Survey, needs: readonly string[]): Verdict | null {
  const names = [...new Set(needs)].filter((name) => !hasValues(survey, name));
  return names.length > 0 ? notChecked(`The file has no values of ${named(names)}.`) : null;
}

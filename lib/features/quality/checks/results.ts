import type { CheckResult } from "@/lib/core/surveys/profile";
import { describeCheck } from "./registry";

// How stored results are compared. Sentences play no part, since they may be reworded.

const isError = (result: Pick<CheckResult, "id" | "status">): boolean =>
  result.status === "flagged" && describeCheck(result)?.severity === "error";

/** The flagged results that stop an approval. */
export const errorsOf = <Result extends Pick<CheckResult, "id" | "status">>(results: readonly Result[]): Result[] =>
  results.filter(isError);

/** Equal for the same fault in the same variables, whatever its size. The surveys of a series are compared by this. */
export const faultKey = ({ id, faults = [] }: CheckResult): string => [id, ...faults.toSorted()].join(" ");

/** Equal for the same fault of the same size. A version's result is compared with the one before it by this. */
export const resultKey = (result: CheckResult): string =>
  [faultKey(result), result.rowsAffected ?? "", ...(result.measures ?? [])].join("|");

export const titleOfError = (error: CheckResult): string => describeCheck(error)?.title ?? error.id;

export const describeError = (error: CheckResult): string => `${titleOfError(error)}. ${error.observed}`;

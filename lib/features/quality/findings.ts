import { formatFigure, formatShare } from "@/lib/base/format";
import { indicatorTitles, type CheckResult, type Indicators } from "@/lib/core/surveys/profile";
import { describeCheck, type CheckDescription } from "./checks/registry";

export type Indicator = keyof Indicators;

export const formatIndicator = (indicator: Indicator, value: number | null): string =>
  value === null ? "not available" : indicator === "medianHourlyWage" ? formatFigure(value) : formatShare(value);

export const describeIndicators = (indicators: Indicators): { id: Indicator; title: string; text: string }[] =>
  (Object.keys(indicatorTitles) as Indicator[]).map((id) => ({
    id,
    title: indicatorTitles[id],
    text: formatIndicator(id, indicators[id]),
  }));

type Waiver = { checkId: string; by: string; at: Date; reason: string };

/** In the order in which they deserve attention. "noted" is a figure that the team reports with no threshold. */
export const checkResults = ["flagged", "waived", "noted", "not-checked", "passed"] as const;

export type DescribedCheck = CheckResult &
  CheckDescription & {
    result: (typeof checkResults)[number];
    waiver: Omit<Waiver, "checkId"> | null;
  };

export function describeChecks(checks: readonly CheckResult[], waivers: readonly Waiver[]): DescribedCheck[] {
  const described = checks.flatMap((check): DescribedCheck[] => {
    // A stored result may be of a check that has since been removed.
    const description = describeCheck(check);
    if (!description) return [];
    const found = check.status === "flagged" ? waivers.find(({ checkId }) => checkId === check.id) : undefined;
    const waiver = found ? { by: found.by, at: found.at, reason: found.reason } : null;
    const isNoted = check.status === "flagged" && description.severity === "information";
    return [{ ...check, ...description, waiver, result: waiver ? "waived" : isNoted ? "noted" : check.status }];
  });
  const rank = (check: DescribedCheck): number =>
    2 * checkResults.indexOf(check.result) + Number(check.severity !== "contradiction");
  return described.sort((a, b) => rank(a) - rank(b));
}

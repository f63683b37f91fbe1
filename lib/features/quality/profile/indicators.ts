import type { Indicators } from "@/lib/core/surveys/profile";
import {
  employed,
  labourForce,
  otherSector,
  sectors,
  statuses,
  withSector,
  withStatus,
} from "@/lib/features/quality/checks/groups";
import { all, is, number, type Rows } from "@/lib/features/quality/checks/rows";
import { weightedShare } from "@/lib/features/quality/checks/share-rule";
import { TOO_LARGE, type Later, type Survey } from "@/lib/features/quality/checks/survey";
import type { Wages } from "./wages";

const adults = number("age", (age) => age >= 15);
const population = all(adults, withStatus);
const workers = all(adults, employed);
const workersWithSector = all(workers, withSector);
const workersWithStatus = all(workers, is("empstat", 1, 2, 3, 4, 5));

type Shares = Partial<Indicators>;

const shares: Record<string, [of: Rows, among: Rows]> = {
  participation: [labourForce, population],
  unemployment: [statuses.unemployed.rows, all(adults, labourForce)],
  employment: [employed, population],
  agriculture: [sectors.agriculture.rows, workersWithSector],
  industry: [sectors.industry.rows, workersWithSector],
  services: [sectors.services.rows, workersWithSector],
  otherSector: [otherSector, workersWithSector],
  paidEmployees: [is("empstat", 1), workersWithStatus],
  unpaidWorkers: [is("empstat", 2), workersWithStatus],
  employers: [is("empstat", 3), workersWithStatus],
  selfEmployed: [is("empstat", 4), workersWithStatus],
  otherStatus: [is("empstat", 5), workersWithStatus],
};

export function prepareIndicators(survey: Survey, wages: Wages): Later<Shares> {
  const asked = Object.entries(shares).map(([name, [of, among]]) => [name, weightedShare(survey, of, among)] as const);
  const medianWage = wages.median(workers, "kept");
  return () => {
    const median = medianWage();
    return {
      ...(Object.fromEntries(asked.map(([name, share]) => [name, share()])) as Shares),
      medianHourlyWage: median === TOO_LARGE ? null : median,
    };
  };
}

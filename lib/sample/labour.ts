import type { Dice } from "./dice";
import type { Economy } from "./economies";

type Worker = { age: number; male: boolean; urban: boolean; educy: number | null; school: number | null };
type Answers = Record<string, number | string | null>;

// Codes of lstatus, empstat, nlfreason, industrycat10 and unitwage.
export const EMPLOYED = 1;
const UNEMPLOYED = 2;
export const INACTIVE = 3;
const EMPLOYEE = 1;
export const UNPAID = 2;
const [STUDENT, HOUSEWORK, RETIRED, OTHER_REASON] = [1, 2, 3, 5];
const [AGRICULTURE, PUBLIC_ADMINISTRATION] = [1, 9];
const MONTHLY = 5;
const MIN_LABOUR_AGE = 15;

// By industrycat10, from 1: an ISIC 4 division inside it, and its industrycat4.
const ISIC = ["0100", "0800", "1000", "3500", "4100", "4700", "4900", "6400", "8400", "8500"];
const SECTOR = [1, 2, 2, 2, 2, 3, 3, 3, 3, 4];
// By occup, from 1.
const ISCO = ["1200", "2400", "3300", "4100", "5200", "6100", "7100", "8300", "9300"];

/** A person's answers to the labour module. */
export function labourOf(worker: Worker, dice: Dice, economy: Economy): Answers {
  const { age, male, urban, school } = worker;
  const minlaborage = MIN_LABOUR_AGE;
  if (age < minlaborage) return { minlaborage };

  const byAge = school ? 0.15 : age < 25 ? 0.75 : age < 55 ? 1 : age < 65 ? 0.72 : age < 71 ? 0.35 : 0.12;
  if (!dice.chance((male ? economy.men : economy.women) * byAge)) {
    const nlfreason = school ? STUDENT : age >= 60 ? RETIRED : male ? OTHER_REASON : HOUSEWORK;
    return { minlaborage, lstatus: INACTIVE, nlfreason };
  }
  if (dice.chance(economy.unemployment * (age < 25 ? 2 : 0.8) * (urban ? 1.2 : 0.8))) {
    return { minlaborage, lstatus: UNEMPLOYED };
  }
  return { minlaborage, lstatus: EMPLOYED, ...jobOf(worker, dice, economy) };
}

function jobOf(worker: Worker, dice: Dice, economy: Economy): Answers {
  const educy = worker.educy ?? 0;
  const industry = industryOf(worker, dice, economy);
  const occup = dice.code(occupationWeights(industry, educy));
  const statuses = industry === AGRICULTURE ? [14, worker.male ? 16 : 44, 3, 52] : [40 + 3 * educy, 4, 4, 30];
  const empstat = industry === PUBLIC_ADMINISTRATION ? EMPLOYEE : dice.code(statuses);
  const whours = Math.round((industry === AGRICULTURE ? 36 : 45) + 9 * dice.bell());
  const skill = occup <= 3 ? 3 : occup <= 8 ? 2 : 1;

  const premium = 0.06 * (educy - economy.schooling) + 0.15 * (skill - 2) + 0.008 * (Math.min(worker.age, 50) - 35);
  const pay = economy.pay * Math.exp(premium - (industry === AGRICULTURE ? 0.3 : 0) + 0.35 * dice.bell());
  const isPaid = empstat === EMPLOYEE;
  const isFormal = isPaid && (industry === PUBLIC_ADMINISTRATION || dice.chance(0.1 + 0.04 * educy));
  return {
    empstat,
    ocusec: industry === PUBLIC_ADMINISTRATION ? 1 : 2,
    industrycat_isic: ISIC[industry - 1] ?? null,
    industrycat10: industry,
    industrycat4: SECTOR[industry - 1] ?? null,
    occup_isco: ISCO[occup - 1] ?? null,
    occup_skill: skill,
    occup,
    wage_no_compen: isPaid ? Math.round(pay / 10) * 10 : null,
    unitwage: isPaid ? MONTHLY : null,
    whours,
    contract: isPaid ? Number(isFormal) : null,
    socialsec: Number(isFormal),
  };
}

function industryOf({ urban, male, educy }: Worker, dice: Dice, { farming }: Economy): number {
  const isGraduate = (educy ?? 0) > 12;
  if (dice.chance(farming * (urban ? 0.12 : 1.1) * (isGraduate ? 0.35 : 1))) return AGRICULTURE;
  return dice.code(
    isGraduate ? [0, 1, 12, 2, 4, 18, 8, 20, 14, 21] : [0, 1, 20, 1, male ? 16 : 2, 36, male ? 12 : 3, 5, 4, 11],
  );
}

/** For occup 1 to 9. */
function occupationWeights(industry: number, educy: number): number[] {
  if (industry === AGRICULTURE) return [0, 0, 0, 0, 0, 85, 0, 1, 14];
  if (SECTOR[industry - 1] === 2) return educy > 12 ? [12, 22, 24, 8, 2, 0, 20, 10, 2] : [2, 0, 3, 2, 2, 0, 53, 20, 18];
  return educy > 12 ? [10, 40, 18, 14, 15, 0, 0, 2, 1] : [3, 2, 5, 8, 52, 0, 4, 10, 16];
}

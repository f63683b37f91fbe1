import { twoDigits } from "@/lib/base/format";
import { Dice } from "./dice";
import type { Economy } from "./economies";
import { labourOf } from "./labour";

/** One row, by GLD variable name. A variable that is absent or null is missing. */
export type Person = Partial<Record<string, number | string | null>>;

type Member = { relationharm: number; age: number; male: number; marital: number };
export type Round = { series: string; year: number; quarter: number | null; households: number };

export const HOUSEHOLDS = 480;

const [HEAD, SPOUSE, CHILD, PARENT] = [1, 2, 3, 4];
const [MARRIED, NEVER_MARRIED, WIDOWED] = [1, 2, 5];
const SCHOOL_AGE = 6;
// Most households stay from one round to the next, as in a rotating sample, so a series moves gently.
const REPLACED_EACH_QUARTER = 12;

/** The people of one survey round, with weights that add up to the population. */
export function peopleOf(round: Round, economy: Economy): Person[] {
  const first = ((round.year - 2000) * 4 + (round.quarter ?? 0)) * REPLACED_EACH_QUARTER;
  const people = Array.from({ length: round.households }, (_, index) =>
    householdOf(first + index, round, economy),
  ).flat();
  const scale = (economy.millions * 1e6) / people.reduce((sum, { weight }) => sum + Number(weight), 0);
  for (const person of people) person.weight = Math.round(Number(person.weight) * scale * 100) / 100;
  return people;
}

function householdOf(number: number, { series, year, quarter }: Round, economy: Economy): Person[] {
  const dice = new Dice(`${series}/${number}`);
  const hhid = `${year}${quarter ?? 0}${String(number).padStart(5, "0")}`;
  const urban = dice.chance(economy.urban);
  const region = dice.between(1, economy.regions.length);
  const month = quarter === null ? dice.between(1, 12) : dice.between(quarter * 3 - 2, quarter * 3);
  const weight = 0.7 + 0.6 * dice.next();
  const members = membersOf(dice, economy);
  const household = {
    int_year: year,
    int_month: month,
    hhid,
    weight,
    psu: region * 100 + Number(urban) * 50 + (number % 12),
    wave: `Q${Math.ceil(month / 3)}`,
    urban: Number(urban),
    subnatid1: `${region} - ${economy.regions[region - 1]}`,
    hsize: members.length,
  };

  return members.map((member, index) => {
    const pid = `${hhid}${twoDigits(index + 1)}`;
    const own = new Dice(`${series}/${number}/${index}`);
    const education = educationOf(member.age, urban, own, economy);
    const worker = { age: member.age, male: member.male === 1, urban, ...education };
    return Object.assign({}, household, { pid }, member, education, labourOf(worker, own, economy));
  });
}

function membersOf(dice: Dice, economy: Economy): Member[] {
  const age = Math.round((dice.between(20, 60) + dice.between(22, 84)) / 2);
  const couple = dice.chance(0.76);
  const male = Number(dice.chance(couple ? 0.88 : 0.35));
  const members = [{ relationharm: HEAD, age, male, marital: couple ? MARRIED : age > 50 ? WIDOWED : NEVER_MARRIED }];
  if (couple) {
    const spouseAge = Math.max(18, age + dice.between(-2, 7) * (male ? -1 : 1));
    members.push({ relationharm: SPOUSE, age: spouseAge, male: 1 - male, marital: MARRIED });
  }
  for (let left = Math.round(dice.next() * 2.3 * economy.children); left > 0; left--) {
    const childAge = age - dice.between(20, 46);
    if (childAge < 0 || childAge > 30) continue;
    members.push({ relationharm: CHILD, age: childAge, male: dice.between(0, 1), marital: NEVER_MARRIED });
  }
  if (age < 62 && dice.chance(0.15)) {
    const parentAge = age + dice.between(20, 32);
    members.push({ relationharm: PARENT, age: parentAge, male: Number(dice.chance(0.35)), marital: WIDOWED });
  }
  return members;
}

type Education = Record<"school" | "literacy" | "educy" | "educat7" | "educat5" | "educat4", number | null>;

/** The years of schooling at which educat7 reaches 2, 3 and so on. */
const LADDER = [1, 6, 7, 12, 13, 15];

function educationOf(age: number, urban: boolean, dice: Dice, economy: Economy): Education {
  if (age < SCHOOL_AGE)
    return { school: null, literacy: null, educy: null, educat7: null, educat5: null, educat4: null };
  const mean = economy.schooling + (urban ? 1 : -1) - 0.09 * Math.max(0, age - 28);
  const lifetime = Math.min(18, Math.max(0, Math.round(mean + 4 * dice.bell())));
  const educy = Math.min(lifetime, age - SCHOOL_AGE);
  const rung = LADDER.filter((years) => educy >= years).length;
  return {
    school: Number(educy < lifetime),
    literacy: Number(educy >= 3),
    educy,
    educat7: rung + 1,
    educat5: [1, 2, 3, 3, 4, 5, 5][rung] ?? null,
    educat4: [1, 2, 2, 2, 3, 4, 4][rung] ?? null,
  };
}

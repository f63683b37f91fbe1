import { dictionary, stackColumns } from "@/lib/core/dictionary/dictionary";
import type { Row } from "@/tests/features/quality/profile/survey-file";

// A survey that passes every check. Each kind of person is a couple, and the weights make the shares plausible.

const everyRow = {
  ...{ countrycode: "ZZA", survname: "LFS", survey: "LFS", year: 2020, vermast: "V01", veralt: "V02" },
  ...{ harmonization: "GLD", icls_v: "ICLS-13", isced_version: "isced_2011", isco_version: "isco_2008" },
  ...{ isic_version: "isic_4", migrated_ref_time: 5, minlaborage: 15, int_year: 2020, hsize: 2 },
  ...{ int_month: 6, wave: "Q2", panel: "1", visit_no: 1 },
};

// prettier-ignore
const ages = [
  { age: 20, workers: 1, inactive: 2000, pay: 0.7 },
  { age: 40, workers: 3, inactive: 500, pay: 1 },
  { age: 60, workers: 1, inactive: 1000, pay: 1 },
  { age: 80, workers: 0.1, inactive: 2000, pay: 0.7 },
];
const industries = [
  { industrycat4: 1, industrycat10: 1, industrycat_isic: "0111" },
  { industrycat4: 2, industrycat10: 3, industrycat_isic: "1071" },
  { industrycat4: 3, industrycat10: 6, industrycat_isic: "5610" },
  { industrycat4: 4, industrycat10: 10, industrycat_isic: "8521" },
];
/** For occupations 1 to 9. */
const usualSector = [3, 3, 3, 3, 3, 1, 2, 2, 3];
const usualEducation = [4, 4, 4, 3, 3, 1, 2, 2, 1];
const skill = [3, 3, 3, 2, 2, 2, 2, 2, 1];
const hourlyPay = [50, 50, 50, 40, 40, 20, 30, 30, 10];

const educated = (educat4: number) => ({
  educat4,
  educat5: [1, 2, 4, 5][educat4 - 1],
  educat7: [1, 2, 5, 7][educat4 - 1],
});

const withEnding = (values: Row, ending: string) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name + ending, value]));

function work(occup: number, industry: Row, hourly: number, isHead: boolean) {
  const one = isHead ? 1 : 0;
  const job = (hours: number) => ({
    ...{ ...industry, industry_orig: industry.industrycat_isic, occup, occup_skill: skill[occup - 1] },
    ...{ occup_isco: `${occup}100`, occup_orig: `${occup}`, empstat: isHead ? 1 : 4, ocusec: 1 + one },
    ...{ wage_no_compen: hourly * hours * (isHead ? 1 : 2), unitwage: isHead ? 2 : 3, wage_total: 52 * hourly * hours },
    ...{ whours: hours, wmonths: 11 + one, firmsize_l: 1 + one, firmsize_u: 5 + one },
  });
  return {
    ...job(40 + one),
    ...withEnding(job(10 + one), "_2"),
    ...{ contract: one, healthins: one, socialsec: one, union: one, underemployment: one },
    ...{ t_hours_others: 50 + one, t_wage_nocompen_others: hourly, t_wage_others: 2 * hourly },
    ...{ t_hours_total: 2700 + one, t_wage_nocompen_total: 2700 * hourly, t_wage_total: 2800 * hourly },
  };
}

type Kind = { person: Row; labour?: (isHead: boolean) => Row };

function* kinds(): Generator<Kind> {
  for (const level of [1, 2, 1, 2, 1, 2]) yield { person: { age: 10, weight: 500, ...educated(level) } };
  for (const { age, workers, inactive, pay } of ages) {
    yield {
      person: { age, weight: inactive, ...educated(2) },
      labour: (isHead) => ({ lstatus: 3, nlfreason: isHead ? 1 : 2, potential_lf: isHead ? 1 : 0 }),
    };
    yield {
      person: { age, weight: 50, ...educated(3) },
      labour: (isHead) => ({ lstatus: 2, unempldur_l: isHead ? 1 : 2, unempldur_u: isHead ? 3 : 4 }),
    };
    for (let occup = 1; occup <= 9; occup++) {
      for (const industry of industries) {
        const weight = workers * (industry.industrycat4 === usualSector[occup - 1] ? 100 : 2);
        const hourly = pay * hourlyPay[occup - 1];
        const income = { linc_nc: 2700 * hourly, laborincome: 2800 * hourly };
        yield {
          person: { age, weight, ...educated(usualEducation[occup - 1]), ...income },
          labour: (isHead) => ({ lstatus: 1, ...work(occup, industry, hourly, isHead) }),
        };
      }
    }
  }
}

const variables = stackColumns(dictionary, []).filter(({ name }) => !["quarter", "gld_revision"].includes(name));

function build() {
  const rows: Row[] = [...kinds()].flatMap(({ person, labour }, household) =>
    [true, false].map((isHead) => ({
      ...{ ...everyRow, ...person, ...labour?.(isHead), ...withEnding(labour?.(isHead) ?? {}, "_year") },
      ...{ hhid: `H${household}`, pid: `H${household}-${isHead ? 1 : 2}`, relationharm: isHead ? 1 : 2 },
      ...{ migrated_binary: isHead ? 1 : 0, vocational: isHead ? 1 : 0 },
    })),
  );
  // Whatever is left takes two of its allowed values, by turns from one household to the next.
  for (const { name, type, allowed } of variables.filter(({ name }) => rows.every((row) => !(name in row)))) {
    const first =
      allowed?.kind === "codes" ? Number(Object.keys(allowed.labels)[0]) : allowed?.kind === "range" ? allowed.min : 1;
    for (const [i, row] of rows.entries()) {
      const value = first + (Math.floor(i / 2) % 2);
      const isSkipped =
        (/^(migrated|vocational)_/.test(name) && row.relationharm !== 1) ||
        (/^(njobs|t_hours_annual)$/.test(name) && row.lstatus !== 1);
      row[name] = isSkipped ? null : type === "string" ? String(value) : value;
    }
  }
  return rows;
}

const rows = build();

export const soundSurvey = () => rows.map((row) => ({ ...row }));

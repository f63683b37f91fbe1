import type { about, Row } from "@/tests/features/quality/profile/survey-file";

/** A way to spoil the sound survey, and the rows that the check must then count. */
type Fault = {
  spoil?: (rows: Row[]) => void;
  about?: Partial<typeof about>;
  labels?: Row;
  rows: number | "all" | null;
};

const matching = (rows: Row[], where: Row) =>
  rows.filter((row) => Object.entries(where).every(([name, value]) => row[name] === value));

/** Changes the first row that matches. */
const one = (where: Row, change: Row, rows: Fault["rows"] = 1): Fault => ({
  spoil: (all) => Object.assign(matching(all, where)[0], change),
  rows,
});

const every = (where: Row, change: Row, rows: Fault["rows"] = null): Fault => ({
  spoil: (all) => matching(all, where).forEach((row) => Object.assign(row, change)),
  rows,
});

const without = (name: string): Fault => ({ spoil: (rows) => rows.forEach((row) => delete row[name]), rows: null });

const anyone = {};
const worker = { lstatus: 1, empstat: 1 };
const inactive = { lstatus: 3 };
const nonMigrant = { migrated_binary: 0 };

/** By check. */
export const faults: Record<string, Fault> = {
  "file-name": { about: { fileName: "final data.dta" }, rows: null },
  "versions-match-file-name": { about: { fileName: "ZZA_2020_LFS_V01_M_V03_A_GLD_ALL.dta" }, rows: "all" },
  "versions-match-folder": { about: { master: 2 }, rows: "all" },
  "country-matches-folder": { about: { country: "ZZB" }, rows: "all" },
  "year-matches-folder": { about: { year: 2019 }, rows: "all" },
  "required-variables": every(anyone, { weight: null }),
  "absent-variables": without("marital"),
  "unknown-variables": every(anyone, { scratch: 1 }),
  "storage-kind": every(anyone, { male: "1" }),
  "empty-variables": every(anyone, { marital: null }),
  "survey-constants": one(anyone, { minlaborage: 10 }, null),
  "single-valued-variables": every(anyone, { male: 1 }),

  "headline-codes": one(anyone, { male: 2 }),
  codes: one(anyone, { school: 2, marital: 1.5 }),
  "value-labels": { labels: { male: { 0: "Male", 1: "Female" } }, rows: "all" },
  "isic-codes": one(worker, { industrycat_isic_2_year: "0499" }),
  "isco-codes": one(worker, { occup_isco_year: "9876" }),
  "missing-as-text": one(anyone, { subnatid2: ".a" }),
  "formula-text": one(anyone, { educat_orig: "=1+1" }),
  "unlabelled-numbers": { ...every(anyone, { subnatid3: 7 }, "all"), labels: { subnatid3: { 1: "Coast" } } },
  "unreported-codes": one(worker, { wage_total_2: 99_999_999 }),
  weights: one(anyone, { weight: -1 }),
  "weighted-population": every(anyone, { weight: 1 }),
  "weight-scale": every({ hhid: "H3" }, { weight: 1e7 }, 2),
  "age-range": one(anyone, { age: 10.5 }),
  "weekly-hours-range": one(worker, { whours_2_year: 85 }),
  "yearly-hours-range": one(worker, { t_hours_total: 3121 }),
  "months-range": one(worker, { wmonths: 0 }),
  "other-ranges": one(anyone, { educat_isced: 99 }),
  "year-range": one(anyone, { year: 2027 }),
  "listed-texts": one(anyone, { harmonization: "GLD Light" }),
  "identifier-spelling": one(anyone, { survname: "Labour Survey" }),
  "isic-form": one(worker, { industrycat_isic: "111" }),
  "isco-form": one(worker, { occup_isco_2: "A" }),
  "isic-version": without("isic_version"),
  "isco-version": every(anyone, { isco_version: "isco_08" }, "all"),

  "pid-filled": one(anyone, { pid: "" }),
  "pid-unique": one(worker, { pid: "H0-1" }, 2),
  "household-size": every({ hhid: "H3" }, { hsize: 3 }, 2),
  "household-head": one({ relationharm: 2 }, { relationharm: 1 }, 2),
  "household-date-varies": one(anyone, { int_month: 12 }, 2),
  "household-weight-varies": one(anyone, { weight: 499 }, 2),
  "household-design-varies": one(anyone, { strata: "9" }, 2),
  "household-area-varies": one(anyone, { subnatid2: "9" }, 2),
  "household-size-varies": one(anyone, { hsize: 3 }, 2),

  "area-levels": every(anyone, { subnatid1: "" }, "all"),
  "years-of-education": one({ age: 10 }, { educy: 11 }),
  "education-levels": one({ educat7: 5 }, { educat7: 4 }),
  "industry-groups": one({ industrycat10: 6 }, { industrycat4: 2 }),
  "industry-harmonized": one(worker, { industrycat10: null }),
  "migration-details": one(nonMigrant, { migrated_from_country: "KEN" }),
  "training-details": one({ vocational: 0 }, { vocational_length_l: 3 }),
  "job-details": one(inactive, { whours: 20, occup_2_year: 1 }),
  "unemployment-details": one(worker, { unempldur_u_year: 6 }),
  "inactivity-details": one({ lstatus: 2 }, { potential_lf: 0 }),
  "bounds-in-order": one(worker, { firmsize_l_2_year: 50 }),
  "inactivity-reasons": one(inactive, { nlfreason: null }),
  "inactivity-reasons-year": one(inactive, { nlfreason_year: null }),
  "status-at-working-age": one({ age: 10 }, { age: 15 }),
  "main-job-pay": one(worker, { wage_no_compen_2: 1e6 }),
  "second-job-pay": one(worker, { t_wage_others: 1e6 }),
  "pay-with-extras": one(worker, { t_wage_nocompen_total: 1e6 }),
  "overall-income": one(worker, { t_wage_total_year: 1e6 }),
  "pay-and-unit": one(worker, { unitwage_2: null }),
  "hours-in-two-jobs": one(worker, { whours: 84, whours_2: 85 }),
  "usual-hours": every(worker, { whours: 66 }),

  "missing-age": one(anyone, { age: null }),
  "missing-male": one(anyone, { male: null }),
  "missing-urban": one(anyone, { urban: null }),
  "missing-lstatus": one({ age: 80 }, { lstatus: null }),
  "missing-empstat": one(worker, { empstat: null }),
  "missing-industrycat4": one(worker, { industrycat4: null }),
  "missing-wage-no-compen": one(worker, { wage_no_compen: null }),
  "missing-unitwage": one(worker, { unitwage: null }),

  "employed-have-status": one(worker, { empstat_year: null }),
  "only-employed-have-status": one({ age: 10 }, { empstat: 2 }),
  "occupation-follows-isco": one({ occup: 1 }, { occup_isco: "0110" }),
  "skill-follows-occupation": one({ occup: 9 }, { occup_skill: 2 }),
  "industry-follows-isic-4": one({ industrycat10: 6 }, { industrycat_isic: "4911" }),
  // Division 10 is manufacturing in ISIC 4, and mining in ISIC 3.
  "industry-follows-isic-3": one({ industrycat10: 3 }, { isic_version: "isic_3.1" }),

  "children-inactive": every({ age: 10, hhid: "H0" }, { lstatus: 1 }),
  "youth-inactive": every({ ...inactive, age: 20 }, { weight: 900 }),
  "prime-age-active": every({ ...inactive, age: 40 }, { weight: 3000 }),
  "inactivity-rises-with-age": every({ ...inactive, age: 60 }, { weight: 100 }),
  "oldest-inactive": every({ ...inactive, age: 80 }, { weight: 500 }),
  "every-status-occurs": every({ lstatus: 2, age: 60 }, { lstatus: 3 }),
  "children-education": every({ age: 10, educat4: 2 }, { educat4: 3 }),
  "every-education-occurs": every({ age: 80, educat4: 4 }, { educat4: 3 }),
  "education-varies": every({ age: 10 }, { educat4: 1 }),
  "managers-in-agriculture": every({ occup: 1, industrycat4: 1 }, { weight: 40 }),
  "other-occupations-in-agriculture": every({ occup: 8, industrycat4: 1 }, { weight: 20 }),
  "farmers-in-agriculture": every({ occup: 6, industrycat4: 2 }, { weight: 40 }),
  "other-sector": every({ occup: 3, industrycat4: 4 }, { weight: 50 }),
  "every-sector-occurs": every({ occup: 4, industrycat4: 1 }, { industrycat4: 3 }),
  "office-workers-in-services": every({ occup: 4, industrycat4: 2 }, { weight: 90 }),
  "service-workers-in-services": every({ occup: 5, industrycat4: 2 }, { weight: 40 }),
  "craft-workers-in-industry": every({ occup: 7, industrycat4: 3 }, { weight: 90 }),
  "office-workers-without-education": every({ occup: 3, age: 20 }, { educat4: 1 }),
  "professionals-post-secondary": every({ occup: 2, age: 40 }, { educat4: 3 }),
  "operators-post-secondary": every({ occup: 8, age: 40 }, { educat4: 4 }),
  "elementary-post-secondary": every({ occup: 9, age: 20 }, { educat4: 4 }),

  "figures-left-out": every({ age: 20 }, { lstatus: null }),
  "bimonthly-pay": one(worker, { unitwage: 4 }),
  "wage-by-education": every({ ...worker, educat4: 4 }, { wage_no_compen: 35, unitwage: 9 }),
  "wage-by-skill": every({ ...worker, occup_skill: 1 }, { wage_no_compen: 45, unitwage: 9 }),
  "wage-by-sector": every({ ...worker, industrycat4: 1 }, { wage_no_compen: 35, unitwage: 9 }),
  "wage-by-age": every({ ...worker, age: 20 }, { wage_no_compen: 45, unitwage: 9 }),
  "wage-in-old-age": every({ ...worker, age: 80 }, { wage_no_compen: 45, unitwage: 9 }),
};

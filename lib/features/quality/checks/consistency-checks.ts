import { coarserCodes } from "@/lib/core/dictionary/codes";
import { columns } from "@/lib/core/dictionary/columns";
import { passed, type Check } from "./check";
import { agrees, filledFor, recodes, rowRule, type Case } from "./row-rule";
import { all, between, filled, is, not, pair, positive, unless } from "./rows";
import { atLeast, shareRule } from "./share-rule";
import { jobs, recalls } from "./variables";

// Block 1: the values of one row, compared with each other.

/** Amounts are often stored in single precision, which keeps seven digits. */
const notBelow = (larger: string, smaller: string): Case => ({
  ...agrees(larger, smaller, (a, b) => a >= b - Math.abs(b) * 1e-6),
  name: `${larger} compared with ${smaller}`,
});

/** None of the details is filled for those who said no to the lead question. */
function skippedAfterNo(lead: string, details: string[]): Case[] {
  const [answered, saidNo] = [is(lead, 0, 1), is(lead, 0)];
  return details.map((name) => ({ name, among: all(answered, filled(name)), faulty: saidNo }));
}

/** Each detail is filled only at one labour status. A person with no status is not at it. */
const onlyAtStatus = (status: number, details: string[]): Case[] =>
  recalls.flatMap((recall) => {
    const elsewhere = not(is(`lstatus${recall}`, status));
    return details.map((detail) => ({ name: detail + recall, among: filled(detail + recall), faulty: elsewhere }));
  });

/** These cover 12 months, so the past week alone cannot rule them out. */
const yearWithoutWork = all(is("lstatus_year", 2, 3), unless(is("lstatus", 1)));
const yearlyTotals = ["njobs", "t_hours_annual", "linc_nc", "laborincome"].map((name): Case => ({
  name,
  among: positive(name),
  faulty: yearWithoutWork,
}));

/** The dictionary names the two ends of a bracket with _l and _u. */
const bounds = columns
  .filter(({ name }) => /_l(_|$)/.test(name))
  .map(({ name }) => notBelow(name.replace(/_l(?=_|$)/, "_u"), name));

const ofEachJob = [
  ...["empstat", "ocusec", "industry_orig", "industrycat_isic", "industrycat10", "industrycat4"],
  ...["occup_orig", "occup_isco", "occup_skill", "occup", "wage_no_compen", "unitwage", "whours", "wmonths"],
  ...["wage_total", "firmsize_l", "firmsize_u"],
];
const jobDetails = [
  ...ofEachJob,
  ...["contract", "healthins", "socialsec", "union", "underemployment"],
  ...ofEachJob.map((name) => `${name}_2`),
  ...["hours", "wage_nocompen", "wage"].flatMap((what) => [`t_${what}_others`, `t_${what}_total`]),
];

/** Pay for different periods cannot be compared. */
function lastPayInOrder(recall: string): Case {
  const { name, among, faulty } = notBelow(`wage_no_compen${recall}`, `wage_no_compen_2${recall}`);
  const samePeriod = pair(`unitwage${recall}`, `unitwage_2${recall}`, (main, second) => main === second && main < 10);
  return { name, among: all(among, samePeriod), faulty };
}

function reasonsForAllOrNone(id: string, recall: string, when: string): Check {
  const variable = `nlfreason${recall}`;
  const group = is(`lstatus${recall}`, 3);
  const forAll = rowRule({
    id,
    title: `Reasons for inactivity are complete${when}`,
    flaggedTitle: `Some reasons for inactivity are missing${when}`,
    expected: `${variable} is filled for all inactive people, or for none of them.`,
    severity: "contradiction",
    cases: [filledFor(variable, group)],
  });
  return {
    ...forAll,
    prepare(survey) {
      const [verdict, given] = [forAll.prepare(survey), survey.count(all(group, filled(variable)))];
      return () =>
        verdict().status === "flagged" && given() === 0 ? passed("No inactive person has a reason.", 0) : verdict();
    },
  };
}

// prettier-ignore
export const consistencyChecks: Check[] = [
  rowRule({
    id: "area-levels",
    title: "Every area has the level above it",
    flaggedTitle: "Some areas lack the level above them",
    expected: "Where a lower subnatid level is filled, the level above it is filled too.",
    severity: "contradiction",
    cases({ variables }) {
      const deepest = Math.max(2, ...[...variables.keys()].map((name) => Number(/^subnatid(\d)$/.exec(name)?.[1] ?? 0)));
      return Array.from({ length: deepest - 1 }, (_, i) => filledFor(`subnatid${i + 1}`, filled(`subnatid${i + 2}`)));
    },
  }),
  rowRule({
    id: "years-of-education",
    title: "Years of education are possible for the age",
    flaggedTitle: "Years of education are impossible for the age",
    expected: "educy is between 0 and the person's age.",
    severity: "contradiction",
    cases: [agrees("educy", "age", (years, age) => years >= 0 && years <= age)],
  }),
  rowRule({
    id: "education-levels",
    title: "The education variables agree",
    flaggedTitle: "The education variables disagree",
    expected: "For the values 1 to 7 of educat7, in order, educat5 is (1, 2, 3, 3, 4, 5, 5) and educat4 is (1, 2, 2, 2, 3, 4, 4).",
    severity: "contradiction",
    cases: [recodes("educat5", "educat7", [1, 2, 3, 3, 4, 5, 5]), recodes("educat4", "educat7", coarserCodes.educat4)],
  }),
  rowRule({
    id: "industry-groups",
    title: "The industry variables agree",
    flaggedTitle: "The industry variables disagree",
    expected: "For the values 1 to 10 of industrycat10, in order, industrycat4 is (1, 2, 2, 2, 2, 3, 3, 3, 3, 4).",
    severity: "contradiction",
    cases: jobs.map((job) => recodes(`industrycat4${job}`, `industrycat10${job}`, coarserCodes.industrycat4)),
  }),
  rowRule({
    id: "industry-harmonized",
    title: "Original industry codes are harmonized",
    flaggedTitle: "Some original industry codes are not harmonized",
    expected: "A job with industry_orig has industrycat10.",
    severity: "contradiction",
    cases: jobs.map((job) => filledFor(`industrycat10${job}`, filled(`industry_orig${job}`))),
  }),
  rowRule({
    id: "migration-details",
    title: "Only migrants have migration details",
    flaggedTitle: "Some people who did not migrate have migration details",
    expected: "The migration details are empty where migrated_binary is 0.",
    severity: "contradiction",
    cases: skippedAfterNo(
      "migrated_binary",
      ["years", "from_urban", "from_cat", "from_code", "from_country", "reason"].map((detail) => `migrated_${detail}`),
    ),
  }),
  rowRule({
    id: "training-details",
    title: "Only people with training have training details",
    flaggedTitle: "Some people without training have training details",
    expected: "The training details are empty where vocational is 0.",
    severity: "contradiction",
    cases: skippedAfterNo(
      "vocational",
      ["type", "length_l", "length_u", "field_orig", "financed"].map((detail) => `vocational_${detail}`),
    ),
  }),
  rowRule({
    id: "job-details",
    title: "Only employed people have job details",
    flaggedTitle: "Some people who are not employed have job details",
    expected: "Industry, occupation, pay, hours and other details of a job are filled only where lstatus is 1.",
    severity: "contradiction",
    cases: [...onlyAtStatus(1, jobDetails), ...yearlyTotals],
  }),
  rowRule({
    id: "unemployment-details",
    title: "Only unemployed people have a length of unemployment",
    flaggedTitle: "Some people who are not unemployed have a length of unemployment",
    expected: "unempldur_l and unempldur_u are filled only where lstatus is 2.",
    severity: "contradiction",
    cases: onlyAtStatus(2, ["unempldur_l", "unempldur_u"]),
  }),
  rowRule({
    id: "inactivity-details",
    title: "Only inactive people have details of inactivity",
    flaggedTitle: "Some people who are not inactive have details of inactivity",
    expected: "nlfreason and potential_lf are filled only where lstatus is 3.",
    severity: "contradiction",
    cases: onlyAtStatus(3, ["nlfreason", "potential_lf"]),
  }),
  rowRule({
    id: "bounds-in-order",
    title: "Lower bounds are not above their upper bounds",
    flaggedTitle: "Some lower bounds are above their upper bounds",
    expected: "The lower bound of firm size, of length of unemployment and of length of training is at most the upper bound.",
    severity: "contradiction",
    cases: bounds,
  }),
  reasonsForAllOrNone("inactivity-reasons", "", ""),
  reasonsForAllOrNone("inactivity-reasons-year", "_year", " (12-month recall)"),
  rowRule({
    id: "status-at-working-age",
    title: "People of working age have a labour status",
    flaggedTitle: "Some people of working age have no labour status",
    expected: "lstatus is filled for people aged 15 to 65.",
    severity: "contradiction",
    cases: [filledFor("lstatus", between("age", 15, 65))],
  }),
  rowRule({
    id: "main-job-pay",
    title: "The main job pays at least as much as the second job",
    flaggedTitle: "The main job pays less than the second job",
    expected: "Pay in the main job is at least pay in the second job: yearly pay, and last pay if both have the same time unit.",
    severity: "contradiction",
    cases: recalls.flatMap((recall) => [notBelow(`wage_total${recall}`, `wage_total_2${recall}`), lastPayInOrder(recall)]),
  }),
  rowRule({
    id: "second-job-pay",
    title: "The second job pays at least as much as the other jobs",
    flaggedTitle: "The second job pays less than the other jobs",
    expected: "Yearly pay in the second job is at least the yearly pay of all other jobs together.",
    severity: "contradiction",
    cases: recalls.map((recall) => notBelow(`wage_total_2${recall}`, `t_wage_others${recall}`)),
  }),
  rowRule({
    id: "pay-with-extras",
    title: "Pay with extras is at least pay without extras",
    flaggedTitle: "Pay with extras is lower than pay without extras",
    expected: "Each total with extras is at least the same total without them.",
    severity: "contradiction",
    cases: [
      ...recalls.flatMap((recall) =>
        ["total", "others"].map((which) => notBelow(`t_wage_${which}${recall}`, `t_wage_nocompen_${which}${recall}`)),
      ),
      notBelow("laborincome", "linc_nc"),
    ],
  }),
  rowRule({
    id: "overall-income",
    title: "Labour income is at least the total pay",
    flaggedTitle: "Labour income is lower than the total pay",
    expected: "laborincome and linc_nc are at least the totals of the 7-day and of the 12-month recall.",
    severity: "contradiction",
    cases: recalls.flatMap((recall) => [
      notBelow("laborincome", `t_wage_total${recall}`),
      notBelow("linc_nc", `t_wage_nocompen_total${recall}`),
    ]),
  }),
  rowRule({
    id: "pay-and-unit",
    title: "Pay and its time unit are filled together",
    flaggedTitle: "Pay has no time unit, or a time unit has no pay",
    expected: "unitwage is filled where pay is above zero, and pay is filled where unitwage is.",
    severity: "contradiction",
    cases: jobs.flatMap((job) => [
      filledFor(`unitwage${job}`, positive(`wage_no_compen${job}`)),
      filledFor(`wage_no_compen${job}`, filled(`unitwage${job}`)),
    ]),
  }),
  rowRule({
    id: "hours-in-two-jobs",
    title: "The hours of two jobs fit in a week",
    flaggedTitle: "The hours of two jobs are more than a week has",
    expected: "Weekly hours in the main and the second job add up to 168 or less.",
    severity: "contradiction",
    cases: recalls.map((recall) => agrees(`whours${recall}`, `whours_2${recall}`, (main, second) => main + second <= 168)),
  }),
  shareRule({
    id: "usual-hours",
    title: "Most people work usual hours",
    flaggedTitle: "Many people work very short or very long hours",
    expected: "Of the people whose hours are known, at least 70% work 15 to 65 hours a week.",
    severity: "oddity",
    shares: [{ name: "people with known hours", of: { rows: between("whours", 15, 65), predicate: "work 15 to 65 hours a week" }, among: filled("whours") }],
    sound: atLeast(0.7),
  }),
];

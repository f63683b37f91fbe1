import { passed, type Check } from "./check";
import { agrees, filledFor, recodes, rowRule, type Case } from "./row-rule";
import { all, between, filled, is, number, pair, type Rows } from "./rows";
import { atLeast, shareRule } from "./share-rule";
import { jobs, recalls } from "./variables";

// Block 1: the values of one row, against each other.

/** Amounts are often stored in single precision, which keeps seven digits. */
const notBelow = (larger: string, smaller: string): Case => ({
  ...agrees(larger, smaller, (a, b) => a >= b - Math.abs(b) * 1e-6),
  name: `${larger} against ${smaller}`,
});

/** None of the details is filled for those who are `excluded`, out of all who `answered` the lead question. */
const skipped = (details: string[], answered: Rows, excluded: Rows): Case[] =>
  details.map((name) => ({ name, among: all(answered, filled(name)), faulty: excluded }));

const skippedAfterNo = (lead: string, details: string[]): Case[] => skipped(details, is(lead, 0, 1), is(lead, 0));

const ofEachJob = [
  ...["empstat", "ocusec", "industry_orig", "industrycat_isic", "industrycat10", "industrycat4"],
  ...["occup_orig", "occup_isco", "occup_skill", "occup", "wage_no_compen", "unitwage", "whours", "wmonths"],
  ...["wage_total", "firmsize_l", "firmsize_u"],
];
const jobDetails = [
  ...ofEachJob,
  ...["contract", "healthins", "socialsec", "union"],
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
    expected: `${variable} is filled for all of the inactive, or for none.`,
    severity: "contradiction",
    cases: [filledFor(variable, group)],
  });
  return {
    ...forAll,
    prepare(survey) {
      const [verdict, given] = [forAll.prepare(survey), survey.count(all(group, filled(variable)))];
      return () => (verdict().status === "flagged" && given() === 0 ? passed("Filled for none.", 0) : verdict());
    },
  };
}

// prettier-ignore
export const consistencyChecks: Check[] = [
  rowRule({
    id: "area-levels",
    title: "An area has the level above it",
    expected: "Where a lower subnatid level is filled, so is the one above.",
    severity: "contradiction",
    cases({ variables }) {
      const deepest = Math.max(2, ...[...variables.keys()].map((name) => Number(/^subnatid(\d)$/.exec(name)?.[1] ?? 0)));
      return Array.from({ length: deepest - 1 }, (_, i) => filledFor(`subnatid${i + 1}`, filled(`subnatid${i + 2}`)));
    },
  }),
  rowRule({
    id: "years-of-education",
    title: "Years of education fit the age",
    expected: "educy is from 0 to the person's age.",
    severity: "contradiction",
    cases: [agrees("educy", "age", (years, age) => years >= 0 && years <= age)],
  }),
  rowRule({
    id: "education-levels",
    title: "Education levels agree",
    expected: "educat7 1 to 7 is educat5 1, 2, 3, 3, 4, 5, 5 and educat4 1, 2, 2, 2, 3, 4, 4.",
    severity: "contradiction",
    cases: [recodes("educat5", "educat7", [1, 2, 3, 3, 4, 5, 5]), recodes("educat4", "educat7", [1, 2, 2, 2, 3, 4, 4])],
  }),
  rowRule({
    id: "industry-groups",
    title: "Industry groups agree",
    expected: "industrycat10 1, 2 to 5, 6 to 9 and 10 are industrycat4 1, 2, 3 and 4.",
    severity: "contradiction",
    cases: jobs.map((job) => recodes(`industrycat4${job}`, `industrycat10${job}`, [1, 2, 2, 2, 2, 3, 3, 3, 3, 4])),
  }),
  rowRule({
    id: "industry-harmonized",
    title: "Original industry codes are harmonized",
    expected: "A job with industry_orig has industrycat10.",
    severity: "contradiction",
    cases: jobs.map((job) => filledFor(`industrycat10${job}`, filled(`industry_orig${job}`))),
  }),
  rowRule({
    id: "migration-details",
    title: "Only migrants have migration details",
    expected: "Nothing is said of a move when migrated_binary is 0.",
    severity: "contradiction",
    cases: skippedAfterNo(
      "migrated_binary",
      ["years", "from_urban", "from_cat", "from_code", "from_country", "reason"].map((detail) => `migrated_${detail}`),
    ),
  }),
  rowRule({
    id: "training-details",
    title: "Only the trained have training details",
    expected: "Nothing is said of training when vocational is 0.",
    severity: "contradiction",
    cases: skippedAfterNo(
      "vocational",
      ["type", "length_l", "length_u", "field_orig", "financed"].map((detail) => `vocational_${detail}`),
    ),
  }),
  rowRule({
    id: "job-details",
    title: "Only the employed have job details",
    expected: "The unemployed and the inactive have no industry, occupation, pay, hours or other detail of a job.",
    severity: "contradiction",
    cases: recalls.flatMap((recall) =>
      skipped(jobDetails.map((name) => name + recall), is(`lstatus${recall}`, 1, 2, 3), is(`lstatus${recall}`, 2, 3)),
    ),
  }),
  reasonsForAllOrNone("inactivity-reasons", "", ""),
  reasonsForAllOrNone("inactivity-reasons-year", "_year", " (12-month recall)"),
  rowRule({
    id: "status-at-working-age",
    title: "People of working age have a labour status",
    expected: "lstatus is filled for ages 15 to 65.",
    severity: "contradiction",
    cases: [filledFor("lstatus", between("age", 15, 65))],
  }),
  rowRule({
    id: "main-job-pay",
    title: "The main job pays at least the second",
    expected: "Yearly pay, and last pay for the same period, are no lower in the main job than in the second.",
    severity: "contradiction",
    cases: recalls.flatMap((recall) => [notBelow(`wage_total${recall}`, `wage_total_2${recall}`), lastPayInOrder(recall)]),
  }),
  rowRule({
    id: "second-job-pay",
    title: "The second job pays at least the others",
    expected: "Yearly pay in the second job is no lower than in all further jobs.",
    severity: "contradiction",
    cases: recalls.map((recall) => notBelow(`wage_total_2${recall}`, `t_wage_others${recall}`)),
  }),
  rowRule({
    id: "pay-with-extras",
    title: "Extras do not lower pay",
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
    title: "Labour income covers each recall's total",
    expected: "laborincome and linc_nc are at least the totals of the 7-day and of the 12-month recall.",
    severity: "contradiction",
    cases: recalls.flatMap((recall) => [
      notBelow("laborincome", `t_wage_total${recall}`),
      notBelow("linc_nc", `t_wage_nocompen_total${recall}`),
    ]),
  }),
  rowRule({
    id: "pay-and-unit",
    title: "Pay and its unit come together",
    expected: "Pay above zero has unitwage, and unitwage has pay.",
    severity: "contradiction",
    cases: jobs.flatMap((job) => [
      filledFor(`unitwage${job}`, number(`wage_no_compen${job}`, (pay) => pay > 0)),
      filledFor(`wage_no_compen${job}`, filled(`unitwage${job}`)),
    ]),
  }),
  rowRule({
    id: "hours-in-two-jobs",
    title: "Two jobs fit in a week",
    expected: "Weekly hours in the main and the second job total at most 168.",
    severity: "contradiction",
    cases: recalls.map((recall) => agrees(`whours${recall}`, `whours_2${recall}`, (main, second) => main + second <= 168)),
  }),
  shareRule({
    id: "usual-hours",
    title: "Most people work usual hours",
    expected: "At least 70% of those with hours work 15 to 65 a week.",
    severity: "oddity",
    shares: [{ name: "those with hours", of: between("whours", 15, 65), among: filled("whours") }],
    sound: atLeast(0.7),
  }),
];

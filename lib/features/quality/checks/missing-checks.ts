import type { Check } from "./check";
import { employed, paidEmployees } from "./groups";
import { filledFor, rowRule } from "./row-rule";
import { everyone, pair, positive, type Rows } from "./rows";

// Block 3. The team sets no threshold, so any missing value is shown, as information.

const missingShare = (variable: string, who: string, among: Rows): Check =>
  rowRule({
    id: `missing-${variable.replaceAll("_", "-")}`,
    title: `No values of ${variable} are missing`,
    flaggedTitle: `Some values of ${variable} are missing`,
    expected: `${variable} is filled for ${who}.`,
    severity: "information",
    cases: [filledFor(variable, among)],
  });

const oldEnoughToBeAsked = pair("age", "minlaborage", (age, minimum) => age >= minimum);
const withPay = positive("wage_no_compen");

export const missingChecks: Check[] = [
  missingShare("age", "everyone", everyone),
  missingShare("male", "everyone", everyone),
  missingShare("urban", "everyone", everyone),
  missingShare("lstatus", "everyone whose age is at least minlaborage", oldEnoughToBeAsked),
  missingShare("empstat", "employed people", employed),
  missingShare("industrycat4", "employed people", employed),
  missingShare("wage_no_compen", "paid employees", paidEmployees),
  missingShare("unitwage", "people with pay", withPay),
];

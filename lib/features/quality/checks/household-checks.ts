import { counted, formatNumber } from "@/lib/base/format";
import {
  flagged,
  hasValues,
  lacking,
  notChecked,
  passed,
  tooLarge,
  type Check,
  type Heading,
  type Verdict,
} from "./check";
import { any, everyone, missing } from "./rows";
import { TOO_LARGE, type HouseholdCount, type Households, type Later, type Survey } from "./survey";
import { meaningless } from "./text-checks";
import { householdVariables } from "./variables";
import { named, percent } from "./wording";

// Block 1: people and their households.

/** A check that whole households break. It applies to those that have a value of any of the `variables`. */
function householdRule({
  variables,
  faulty,
  ...heading
}: Heading & { variables: string[]; faulty: (households: Households, variables: string[]) => HouseholdCount }): Check {
  return {
    ...heading,
    prepare: (survey) => () => {
      const present = variables.filter((name) => hasValues(survey, name));
      const unchecked = lacking(survey, ["hhid", ...(present.length > 0 ? [] : variables)]);
      if (unchecked) return unchecked;
      const households = survey.households();
      if (households === TOO_LARGE) return tooLarge;

      const total = households.having(present).households;
      if (total === 0) return notChecked("No household has the values that this check needs.");
      const { households: count, rows } = faulty(households, present);
      const where = variables.length > 1 ? `, for ${named(present)}` : "";
      if (count === 0) return passed(`No problem was found in ${counted(total, "household")}${where}.`, 0);
      const faults = present.filter((name) => faulty(households, [name]).households > 0);
      const share = percent(count / total);
      return flagged(
        `Found in ${formatNumber(count)} of ${counted(total, "household")} (${share}), for ${named(faults)}.`,
        rows,
        { faults },
      );
    },
  };
}

const sharedByMembers = (id: string, what: string, variables: string[]): Check =>
  householdRule({
    id,
    title: `The members of a household have the same ${what}`,
    flaggedTitle: `The members of some households do not have the same ${what}`,
    expected: `Each household has only one value of ${named(variables)}.`,
    severity: "oddity",
    variables,
    faulty: (households, names) => households.varyingIn(names),
  });

export const householdChecks: Check[] = [
  {
    id: "pid-filled",
    title: "Everyone has an identifier",
    flaggedTitle: "Some people have no identifier",
    expected: 'pid is filled in every row, and not with spaces or ".".',
    severity: "error",
    prepare(survey: Survey): Later<Verdict> {
      const [total, without] = [survey.count(everyone), survey.count(any(missing("pid"), meaningless("pid")))];
      return () => {
        if (without() === total())
          return flagged("The file has no values of pid.", total() || null, { faults: ["pid:absent"] });
        if (without() === 0) return passed(`No problem was found in ${counted(total(), "row")}.`, 0);
        const where = `${formatNumber(without())} of ${counted(total(), "row")} (${percent(without() / total())})`;
        return flagged(`There is no pid in ${where}.`, without(), { faults: ["pid"] });
      };
    },
  },
  {
    id: "pid-unique",
    title: "Person identifiers are unique",
    flaggedTitle: "Some person identifiers are repeated",
    expected: "No two rows have the same pid. In a panel, this applies within each year, wave and visit.",
    severity: "error",
    prepare: (survey) => () => {
      const rows = survey.rowsSharingPid();
      if (rows === TOO_LARGE) {
        const observed =
          "The file is too large to compare every pid, so some may be repeated. Check it with isid in Stata.";
        return flagged(observed, null, { faults: ["pid:unchecked"] });
      }
      if (rows > 0)
        return flagged(`${formatNumber(rows)} rows have the same pid as another row.`, rows, { faults: ["pid"] });
      return lacking(survey, ["pid"]) ?? passed("No pid is repeated.", 0);
    },
  },
  householdRule({
    id: "household-size",
    title: "Household size matches the number of members",
    flaggedTitle: "Household size does not match the number of members",
    expected: "hsize is the number of rows with the same hhid.",
    severity: "contradiction",
    variables: ["hsize"],
    faulty: (households) => households.withWrongSize(),
  }),
  householdRule({
    id: "household-head",
    title: "Every household has one head",
    flaggedTitle: "Some households have no head, or more than one",
    expected: "relationharm is 1 for exactly one member of each household.",
    severity: "contradiction",
    variables: ["relationharm"],
    faulty: (households) => households.withoutOneHead(),
  }),
  sharedByMembers("household-date-varies", "interview date", householdVariables.date),
  sharedByMembers("household-weight-varies", "weight", householdVariables.weight),
  sharedByMembers("household-design-varies", "place in the sample design", householdVariables.design),
  sharedByMembers("household-area-varies", "area", householdVariables.area),
  sharedByMembers("household-size-varies", "household size", householdVariables.size),
];

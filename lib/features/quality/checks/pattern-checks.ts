import { flagged, lacking, passed, type Check } from "./check";
import {
  ages,
  education,
  inactive,
  labourForce,
  occupations,
  otherSector,
  sectors,
  statuses,
  withEducation,
  withSector,
  withStatus,
} from "./groups";
import { all, any, everyone, is, missing } from "./rows";
import { atLeast, atMost, breakdown, shareOf, shareRule, tooFew, weightedShare } from "./share-rule";
import { percent, sentence } from "./wording";

// Block 4: weighted shares that look alike in most labour markets.

const { children, youth, prime, older, oldest } = ages;
const { managers, professionals, technicians, clerks, service, agricultural, craft, operators, elementary } =
  occupations;
const levels = Object.values(education);
const inAgriculture = sectors.agriculture.rows;
const inNamedSector = is("industrycat4", 1, 2, 3);

const inactivityRises: Check = {
  id: "inactivity-rises-with-age",
  title: "Inactivity rises after 54",
  expected: "A larger share is inactive at ages 55 to 70 than at 25 to 54.",
  severity: "oddity",
  prepare(survey) {
    const shares = [older, prime].map(({ rows }) => weightedShare(survey, inactive, all(rows, withStatus)));
    return () => {
      const [late = null, early = null] = shares.map((share) => share());
      if (late === null || early === null) return lacking(survey, ["age", "lstatus", "weight"]) ?? tooFew;
      const observed = sentence(`${percent(late)} of ${older.name}, and ${percent(early)} of ${prime.name}`);
      return atMost(early)(late) ? flagged(observed) : passed(observed);
    };
  },
};

export const patternChecks: Check[] = [
  shareRule({
    id: "children-inactive",
    title: "Children are inactive",
    expected: "At least 90% of ages 0 to 14 are inactive or have no labour status.",
    severity: "oddity",
    shares: shareOf(any(inactive, missing("lstatus")), [children], everyone),
    sound: atLeast(0.9),
  }),
  shareRule({
    id: "youth-inactive",
    title: "Many young people are inactive",
    expected: "At least 50% of ages 15 to 24 are inactive.",
    severity: "oddity",
    shares: shareOf(inactive, [youth], withStatus),
    sound: atLeast(0.5),
  }),
  shareRule({
    id: "prime-age-active",
    title: "People of prime age are active",
    expected: "At least 50% of ages 25 to 54 are in the labour force.",
    severity: "oddity",
    shares: shareOf(labourForce, [prime], withStatus),
    sound: atLeast(0.5),
  }),
  inactivityRises,
  shareRule({
    id: "oldest-inactive",
    title: "The oldest are inactive",
    expected: "At least 80% of ages 71 and over are inactive.",
    severity: "oddity",
    shares: shareOf(inactive, [oldest], withStatus),
    sound: atLeast(0.8),
  }),
  shareRule({
    id: "every-status-occurs",
    title: "Every labour status occurs at each age",
    expected: "Each age group from 15 to 70 has employed, unemployed and inactive people.",
    severity: "oddity",
    shares: breakdown([youth, prime, older], Object.values(statuses), withStatus),
    sound: (share) => share > 0,
  }),
  shareRule({
    id: "children-education",
    title: "Children have at most primary education",
    expected: "At least 90% of ages 0 to 14 have primary education or less.",
    severity: "oddity",
    shares: shareOf(any(education.none.rows, education.primary.rows), [children], withEducation),
    sound: atLeast(0.9),
  }),
  shareRule({
    id: "every-education-occurs",
    title: "Every education level occurs at each age",
    expected: "Each age group from 15 up has people at all four levels of educat4.",
    severity: "oddity",
    shares: breakdown([youth, prime, older, oldest], levels, withEducation),
    sound: (share) => share > 0,
  }),
  shareRule({
    id: "education-varies",
    title: "No age group has one education level",
    expected: "No level of educat4 holds all of an age group.",
    severity: "oddity",
    shares: breakdown(Object.values(ages), levels, withEducation),
    sound: (share) => share < 1,
  }),
  shareRule({
    id: "managers-in-agriculture",
    title: "Few managers are in agriculture",
    expected: "At most 20% of managers work in agriculture.",
    severity: "oddity",
    shares: shareOf(inAgriculture, [managers], withSector),
    sound: atMost(0.2),
  }),
  shareRule({
    id: "other-occupations-in-agriculture",
    title: "Few in non-farm occupations are in agriculture",
    expected: "At most 10% each of professionals, technicians, clerks, service and craft workers and operators.",
    severity: "oddity",
    shares: shareOf(inAgriculture, [professionals, technicians, clerks, service, craft, operators], withSector),
    sound: atMost(0.1),
  }),
  shareRule({
    id: "farmers-in-agriculture",
    title: "Skilled agricultural workers are in agriculture",
    expected: "At least 80% of skilled agricultural workers work in agriculture.",
    severity: "oddity",
    shares: shareOf(inAgriculture, [agricultural], withSector),
    sound: atLeast(0.8),
  }),
  shareRule({
    id: "other-sector",
    title: "Few are in the other sector",
    expected: "At most 25% of any occupation have industrycat4 4.",
    severity: "oddity",
    shares: shareOf(otherSector, Object.values(occupations), withSector),
    sound: atMost(0.25),
  }),
  shareRule({
    id: "every-sector-occurs",
    title: "Every occupation is found in every sector",
    expected: "Agriculture, industry and services each hold more than 0% and less than 100% of an occupation.",
    severity: "oddity",
    shares: breakdown(Object.values(occupations), Object.values(sectors), withSector),
    sound: (share) => share > 0 && share < 1,
  }),
  shareRule({
    id: "office-workers-in-services",
    title: "Professionals and clerks are in services",
    expected: "Leaving the other sector out, at least 60% each of professionals and clerks work in services.",
    severity: "oddity",
    shares: shareOf(sectors.services.rows, [professionals, clerks], inNamedSector),
    sound: atLeast(0.6),
  }),
  shareRule({
    id: "service-workers-in-services",
    title: "Service workers are in services",
    expected: "Leaving the other sector out, at least 80% of service workers work in services.",
    severity: "oddity",
    shares: shareOf(sectors.services.rows, [service], inNamedSector),
    sound: atLeast(0.8),
  }),
  shareRule({
    id: "craft-workers-in-industry",
    title: "Craft workers are in industry",
    expected: "Leaving the other sector out, at least 60% of craft workers work in industry.",
    severity: "oddity",
    shares: shareOf(sectors.industry.rows, [craft], inNamedSector),
    sound: atLeast(0.6),
  }),
  shareRule({
    id: "office-workers-without-education",
    title: "Few office workers have no education",
    expected: "At most 10% each of professionals, technicians and clerks have no education.",
    severity: "oddity",
    shares: shareOf(education.none.rows, [professionals, technicians, clerks], withEducation),
    sound: atMost(0.1),
  }),
  shareRule({
    id: "professionals-post-secondary",
    title: "Professionals have post-secondary education",
    expected: "At least 60% of professionals have post-secondary education.",
    severity: "oddity",
    shares: shareOf(education.postSecondary.rows, [professionals], withEducation),
    sound: atLeast(0.6),
  }),
  shareRule({
    id: "operators-post-secondary",
    title: "Few operators have post-secondary education",
    expected: "At most 20% of operators have post-secondary education.",
    severity: "oddity",
    shares: shareOf(education.postSecondary.rows, [operators], withEducation),
    sound: atMost(0.2),
  }),
  shareRule({
    id: "elementary-post-secondary",
    title: "Few elementary workers have post-secondary education",
    expected: "At most 10% of elementary workers have post-secondary education.",
    severity: "oddity",
    shares: shareOf(education.postSecondary.rows, [elementary], withEducation),
    sound: atMost(0.1),
  }),
];

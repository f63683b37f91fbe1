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
import { asMeasure, percent, sentence } from "./wording";

// Block 4: weighted shares that look alike in most labour markets.

const { children, youth, prime, older, oldest } = ages;
const { managers, professionals, technicians, clerks, service, agricultural, craft, operators, elementary } =
  occupations;
const levels = Object.values(education);
const inNamedSector = is("industrycat4", 1, 2, 3);

const inactivityRises: Check = {
  id: "inactivity-rises-with-age",
  title: "Inactivity rises after age 54",
  flaggedTitle: "Inactivity does not rise after age 54",
  expected: "The share of inactive people is larger at ages 55 to 70 than at ages 25 to 54.",
  severity: "oddity",
  prepare(survey) {
    const shares = [older, prime].map(({ rows }) => weightedShare(survey, inactive, all(rows, withStatus)));
    return () => {
      const [late = null, early = null] = shares.map((share) => share());
      if (late === null || early === null) return lacking(survey, ["age", "lstatus", "weight"]) ?? tooFew;
      const observed = sentence(
        `${percent(late)} of ${older.name} are inactive, compared with ${percent(early)} of ${prime.name}`,
      );
      return atMost(early)(late)
        ? flagged(observed, null, { measures: [late, early].map(asMeasure) })
        : passed(observed);
    };
  },
};

export const patternChecks: Check[] = [
  shareRule({
    id: "children-inactive",
    title: "Children are inactive",
    flaggedTitle: "Many children are in the labour force",
    expected: "At least 90% of people aged 0 to 14 are inactive or have no labour status.",
    severity: "oddity",
    shares: shareOf(
      { rows: any(inactive, missing("lstatus")), predicate: "are inactive or have no labour status" },
      [children],
      everyone,
    ),
    sound: atLeast(0.9),
  }),
  shareRule({
    id: "youth-inactive",
    title: "At least half of young people are inactive",
    flaggedTitle: "Most young people are in the labour force",
    expected: "At least 50% of people aged 15 to 24 are inactive.",
    severity: "oddity",
    shares: shareOf(statuses.inactive, [youth], withStatus),
    sound: atLeast(0.5),
  }),
  shareRule({
    id: "prime-age-active",
    title: "At least half of people aged 25 to 54 are in the labour force",
    flaggedTitle: "Most people aged 25 to 54 are inactive",
    expected: "At least 50% of people aged 25 to 54 are in the labour force.",
    severity: "oddity",
    shares: shareOf({ rows: labourForce, predicate: "are in the labour force" }, [prime], withStatus),
    sound: atLeast(0.5),
  }),
  inactivityRises,
  shareRule({
    id: "oldest-inactive",
    title: "People over 70 are inactive",
    flaggedTitle: "Many people over 70 are in the labour force",
    expected: "At least 80% of people aged 71 or more are inactive.",
    severity: "oddity",
    shares: shareOf(statuses.inactive, [oldest], withStatus),
    sound: atLeast(0.8),
  }),
  shareRule({
    id: "every-status-occurs",
    title: "Every age group has every labour status",
    flaggedTitle: "An age group has nobody with one of the labour statuses",
    expected: "Each age group between ages 15 and 70 has employed, unemployed and inactive people.",
    severity: "oddity",
    shares: breakdown([youth, prime, older], Object.values(statuses), withStatus),
    sound: (share) => share > 0,
  }),
  shareRule({
    id: "children-education",
    title: "Children have at most primary education",
    flaggedTitle: "Many children have more than primary education",
    expected: "At least 90% of people aged 0 to 14 have primary education or less.",
    severity: "oddity",
    shares: shareOf(
      { rows: any(education.none.rows, education.primary.rows), predicate: "have primary education or less" },
      [children],
      withEducation,
    ),
    sound: atLeast(0.9),
  }),
  shareRule({
    id: "every-education-occurs",
    title: "Every age group has every education level",
    flaggedTitle: "An age group has nobody with one of the education levels",
    expected: "Each age group from age 15 has people at all four levels of educat4.",
    severity: "oddity",
    shares: breakdown([youth, prime, older, oldest], levels, withEducation),
    sound: (share) => share > 0,
  }),
  shareRule({
    id: "education-varies",
    title: "Education varies within each age group",
    flaggedTitle: "Everyone in an age group has the same education level",
    expected: "Each age group has people at more than one level of educat4.",
    severity: "oddity",
    shares: breakdown(Object.values(ages), levels, withEducation),
    sound: (share) => share < 1,
  }),
  shareRule({
    id: "managers-in-agriculture",
    title: "Few managers work in agriculture",
    flaggedTitle: "Many managers work in agriculture",
    expected: "At most 20% of managers work in agriculture.",
    severity: "oddity",
    shares: shareOf(sectors.agriculture, [managers], withSector),
    sound: atMost(0.2),
  }),
  shareRule({
    id: "other-occupations-in-agriculture",
    title: "Few people with non-farm occupations work in agriculture",
    flaggedTitle: "Many people with non-farm occupations work in agriculture",
    expected:
      "At most 10% work in agriculture, in each of these groups: professionals, technicians, clerks, service workers, craft workers and operators.",
    severity: "oddity",
    shares: shareOf(sectors.agriculture, [professionals, technicians, clerks, service, craft, operators], withSector),
    sound: atMost(0.1),
  }),
  shareRule({
    id: "farmers-in-agriculture",
    title: "Skilled agricultural workers work in agriculture",
    flaggedTitle: "Many skilled agricultural workers work outside agriculture",
    expected: "At least 80% of skilled agricultural workers work in agriculture.",
    severity: "oddity",
    shares: shareOf(sectors.agriculture, [agricultural], withSector),
    sound: atLeast(0.8),
  }),
  shareRule({
    id: "other-sector",
    title: 'Few people work in the sector "other"',
    flaggedTitle: 'Many people work in the sector "other"',
    expected: "In each occupation, at most 25% work in the sector where industrycat4 is 4.",
    severity: "oddity",
    shares: shareOf(
      { rows: otherSector, predicate: 'work in the sector "other"' },
      Object.values(occupations),
      withSector,
    ),
    sound: atMost(0.25),
  }),
  shareRule({
    id: "every-sector-occurs",
    title: "Every occupation is found in every sector",
    flaggedTitle: "Some occupations are not found in every sector",
    expected: "In each occupation, some people work in agriculture, some in industry and some in services.",
    severity: "oddity",
    shares: breakdown(Object.values(occupations), Object.values(sectors), withSector),
    sound: (share) => share > 0 && share < 1,
  }),
  shareRule({
    id: "office-workers-in-services",
    title: "Professionals and clerks work in services",
    flaggedTitle: "Many professionals or clerks work outside services",
    expected: 'Without the sector "other", at least 60% of professionals and 60% of clerks work in services.',
    severity: "oddity",
    shares: shareOf(sectors.services, [professionals, clerks], inNamedSector),
    sound: atLeast(0.6),
  }),
  shareRule({
    id: "service-workers-in-services",
    title: "Service workers work in services",
    flaggedTitle: "Many service workers work outside services",
    expected: 'Without the sector "other", at least 80% of service workers work in services.',
    severity: "oddity",
    shares: shareOf(sectors.services, [service], inNamedSector),
    sound: atLeast(0.8),
  }),
  shareRule({
    id: "craft-workers-in-industry",
    title: "Craft workers work in industry",
    flaggedTitle: "Many craft workers work outside industry",
    expected: 'Without the sector "other", at least 60% of craft workers work in industry.',
    severity: "oddity",
    shares: shareOf(sectors.industry, [craft], inNamedSector),
    sound: atLeast(0.6),
  }),
  shareRule({
    id: "office-workers-without-education",
    title: "Few office workers have no education",
    flaggedTitle: "Many office workers have no education",
    expected: "At most 10% have no education, in each of these groups: professionals, technicians and clerks.",
    severity: "oddity",
    shares: shareOf(education.none, [professionals, technicians, clerks], withEducation),
    sound: atMost(0.1),
  }),
  shareRule({
    id: "professionals-post-secondary",
    title: "Professionals have post-secondary education",
    flaggedTitle: "Many professionals have no post-secondary education",
    expected: "At least 60% of professionals have post-secondary education.",
    severity: "oddity",
    shares: shareOf(education.postSecondary, [professionals], withEducation),
    sound: atLeast(0.6),
  }),
  shareRule({
    id: "operators-post-secondary",
    title: "Few operators have post-secondary education",
    flaggedTitle: "Many operators have post-secondary education",
    expected: "At most 20% of operators have post-secondary education.",
    severity: "oddity",
    shares: shareOf(education.postSecondary, [operators], withEducation),
    sound: atMost(0.2),
  }),
  shareRule({
    id: "elementary-post-secondary",
    title: "Few elementary workers have post-secondary education",
    flaggedTitle: "Many elementary workers have post-secondary education",
    expected: "At most 10% of elementary workers have post-secondary education.",
    severity: "oddity",
    shares: shareOf(education.postSecondary, [elementary], withEducation),
    sound: atMost(0.1),
  }),
];

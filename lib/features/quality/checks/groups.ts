import { is, number, positive, type Rows } from "./rows";

// The groups of people that checks and indicators speak of. A group that is declared once is also found only once.

/** `name` reads as part of a sentence. */
export type Group = { name: string; rows: Rows };

/** What some people are or do. `predicate` completes "12% of managers". */
export type Trait = { predicate: string; rows: Rows };

const coded = (name: string, variable: string, code: number): Group => ({ name, rows: is(variable, code) });
const trait = (verb: string, group: Group): Group & Trait => ({ ...group, predicate: `${verb} ${group.name}` });

/** In completed years, so that a fractional age falls in a group too. */
const aged = (from: number, to: number): Group => ({
  name: `people aged ${from} to ${to}`,
  rows: number("age", (age) => age >= from && age < to + 1),
});

export const ages = {
  children: aged(0, 14),
  youth: aged(15, 24),
  prime: aged(25, 54),
  older: aged(55, 70),
  oldest: aged(71, 120),
};

export const statuses = {
  employed: trait("are", coded("employed", "lstatus", 1)),
  unemployed: trait("are", coded("unemployed", "lstatus", 2)),
  inactive: trait("are", coded("inactive", "lstatus", 3)),
};

export const education = {
  none: trait("have", coded("no education", "educat4", 1)),
  primary: trait("have", coded("primary education", "educat4", 2)),
  secondary: trait("have", coded("secondary education", "educat4", 3)),
  postSecondary: trait("have", coded("post-secondary education", "educat4", 4)),
};

export const sectors = {
  agriculture: trait("work in", coded("agriculture", "industrycat4", 1)),
  industry: trait("work in", coded("industry", "industrycat4", 2)),
  services: trait("work in", coded("services", "industrycat4", 3)),
};

/** As the World Bank and the ILO count them: `industrycat4` 4, "other", is education, health and the like. */
export const allServices: Group = { name: "services", rows: is("industrycat4", 3, 4) };

export const occupations = {
  managers: coded("managers", "occup", 1),
  professionals: coded("professionals", "occup", 2),
  technicians: coded("technicians", "occup", 3),
  clerks: coded("clerks", "occup", 4),
  service: coded("service workers", "occup", 5),
  agricultural: coded("skilled agricultural workers", "occup", 6),
  craft: coded("craft workers", "occup", 7),
  operators: coded("operators", "occup", 8),
  elementary: coded("elementary workers", "occup", 9),
};

export const skills = [
  coded("low-skill jobs", "occup_skill", 1),
  coded("medium-skill jobs", "occup_skill", 2),
  coded("high-skill jobs", "occup_skill", 3),
];

export const employed = statuses.employed.rows;
export const inactive = statuses.inactive.rows;
export const labourForce = is("lstatus", 1, 2);
export const paidEmployees = is("empstat", 1);
export const otherSector = is("industrycat4", 4);

/** A row whose weight is missing or negative weighs nothing. */
export const withWeight = positive("weight");
export const withStatus = is("lstatus", 1, 2, 3);
export const withEducation = is("educat4", 1, 2, 3, 4);
export const withSector = is("industrycat4", 1, 2, 3, 4);

import { counted, formatNumber, listed } from "@/lib/base/format";
import { flagged, hasValues, lacking, notChecked, passed, type Check } from "./check";
import { withWeight } from "./groups";
import { all, any, everyone, negative, not } from "./rows";
import { tooFew } from "./share-rule";
import { sizeClassOf } from "./size-classes";
import type { Later, Part, Survey } from "./survey";
import { named, percent } from "./wording";

// Block 1: the weights, on which every figure depends.

const MAX_PERCENT_WITHOUT_WEIGHT = 3;

const negatives = ["weight", "weight_m", "weight_q"].map((name) => ({ name, rows: negative(name) }));
const missingOrZero = all(not(withWeight), not(negatives[0]!.rows));
const unusable = any(missingOrZero, ...negatives.map(({ rows }) => rows));

const usableWeights: Check = {
  id: "weights",
  title: "The weights can be used",
  flaggedTitle: "Some weights are negative, missing or zero",
  expected: `No weight is negative, and weight is missing or zero in at most ${MAX_PERCENT_WITHOUT_WEIGHT}% of rows.`,
  severity: "error",
  prepare(survey) {
    const [total, without, affected] = [survey.count(everyone), survey.count(missingOrZero), survey.count(unusable)];
    const counts = negatives.map(({ name, rows }) => ({ name, count: survey.count(rows) }));
    return () => {
      if (!hasValues(survey, "weight")) {
        return flagged("The file has no values of weight.", total() || null, { faults: ["weight:absent"] });
      }
      const negative = counts.filter(({ count }) => count() > 0);
      const isOften = 100 * without() > MAX_PERCENT_WITHOUT_WEIGHT * total();
      const findings = negative.map(({ name, count }) => `${name} is negative in ${counted(count(), "row")}`);
      if (without() > 0) {
        findings.push(`weight is missing or zero in ${counted(without(), "row")} (${percent(without() / total())})`);
      }
      if (findings.length === 0) return passed("Every row has a weight above zero.", 0);
      const observed = `Of ${counted(total(), "row")}, ${listed(findings)}.`;
      const faults = [...negative.map(({ name }) => `${name}:negative`), ...(isOften ? ["weight:missing"] : [])];
      return faults.length > 0 ? flagged(observed, affected(), { faults }) : passed(observed);
    };
  },
};

/** Below this, weights were scaled to the sample or never set. */
const MIN_MEAN_WEIGHT = 1.5;
const MORE_THAN_ANY_COUNTRY = 2e9;
/** A panel counts its population at each visit. */
const MORE_THAN_THE_WORLD = 1e10;

const possiblePopulation: Check = {
  id: "weighted-population",
  title: "The weights add up to a possible population",
  flaggedTitle: "The weights do not add up to a possible population",
  expected: `The mean weight is at least ${MIN_MEAN_WEIGHT}, and the weights add up to at most 2 billion people, or 10 billion in a panel.`,
  severity: "oddity",
  prepare(survey) {
    const [rows, people] = [survey.count(withWeight), survey.weigh(everyone)];
    return () => {
      const unchecked = lacking(survey, ["weight"]) ?? (survey.isEnough(rows()) ? null : tooFew);
      if (unchecked) return unchecked;
      if (people() > (survey.about.panel ? MORE_THAN_THE_WORLD : MORE_THAN_ANY_COUNTRY)) {
        const observed = "The values of weight add up to more people than any country has.";
        return flagged(observed, null, { faults: ["weight:large"] });
      }
      if (people() >= MIN_MEAN_WEIGHT * rows()) return passed("A country could have this population.");
      const observed = "The values of weight add up to about the size of the sample or less, and not to a population.";
      return flagged(observed, null, { faults: ["weight:small"] });
    };
  },
};

/** The parts of a file on each side of a step in their mean weights. `step` is the ratio of the two nearest. */
type Split = { step: number; low: Side; high: Side };
type Side = Part & { parts: number };

const meanOf = ({ weight, rows }: Part): number => weight / rows;
const fewerRows = ({ low, high }: Split): number => Math.min(low.rows, high.rows);

/** Weights that differ by design rise little by little from part to part. A wrong scale leaves a step. */
function splitsOf(parts: readonly Part[]): Split[] {
  const sorted = parts.toSorted((a, b) => meanOf(a) - meanOf(b));
  const sideOf = (some: Part[]): Side => ({
    parts: some.length,
    rows: some.reduce((sum, { rows }) => sum + rows, 0),
    weight: some.reduce((sum, { weight }) => sum + weight, 0),
  });
  return sorted.slice(1).flatMap((part, i) => {
    const step = meanOf(part) / meanOf(sorted[i]!);
    return step < 2 ? [] : { step, low: sideOf(sorted.slice(0, i + 1)), high: sideOf(sorted.slice(i + 1)) };
  });
}

/** A small round with large weights is right, if it stands for as many people as the others. */
const isWrongInTime = ({ step, low, high }: Split): boolean =>
  step >= 2.5 && high.weight / high.parts >= (2 * low.weight) / low.parts;

/** Small areas are often sampled much more densely than the rest. */
const isWrongInSpace = (split: Split): boolean =>
  split.step >= (fewerRows(split) >= 0.05 * (split.low.rows + split.high.rows) ? 8 : 50);

const divisions = [
  ...["year", "wave", "visit_no", "panel", "int_year", "int_month"].map((name) => ({ name, isWrong: isWrongInTime })),
  ...["urban", "subnatid1", "subnatid2", "male"].map((name) => ({ name, isWrong: isWrongInSpace })),
];

/** For a part that no variable marks, such as the rows that lost their decimal point. */
function partsBySize(survey: Survey): Later<Part[]> {
  const parts: Part[] = [];
  survey.eachNumber("weight", (weight, rows) => {
    if (weight <= 0) return;
    const part = (parts[sizeClassOf(weight)] ??= { rows: 0, weight: 0 });
    part.rows += rows;
    part.weight += weight * rows;
  });
  return () => Object.values(parts);
}

const oneScale: Check = {
  id: "weight-scale",
  title: "The weights have one scale in all parts of the file",
  flaggedTitle: "The weights have another scale in a part of the file",
  expected:
    "Mean weights have no step of 2.5 times between rounds or months, or of 8 times between areas or sexes (50 times for a small area). The weights themselves have no gap of 20 times.",
  severity: "oddity",
  prepare(survey) {
    const divided = divisions.map((division) => ({ ...division, parts: survey.weighBy(division.name) }));
    const [bySize, rows] = [partsBySize(survey), survey.count(withWeight)];
    return () => {
      if (!survey.isEnough(rows())) return lacking(survey, ["weight"]) ?? tooFew;
      if (bySize().some(({ weight }) => weight === Infinity)) return notChecked("The weights are too large to add up.");
      const gap = splitsOf(bySize()).find(
        (split) => split.step >= 20 && (survey.isEnough(fewerRows(split)) || split.high.weight > split.low.weight),
      );
      const found = divided.flatMap(({ name, parts, isWrong }) => {
        const split = splitsOf(parts().filter((part) => survey.isEnough(part.rows))).find(isWrong);
        // A few huge weights raise the mean of their whole area, which is then not at fault.
        return split && (!gap || fewerRows(gap) >= 0.8 * fewerRows(split)) ? { name, split } : [];
      });
      const split = found.toSorted((a, b) => b.split.step - a.split.step)[0]?.split ?? gap;
      if (!split) return passed("No part of the file has weights on another scale.", 0);

      const faults = found.map(({ name }) => name);
      const ratio = Number((meanOf(split.high) / meanOf(split.low)).toPrecision(2));
      const size = survey.isEnough(fewerRows(split)) ? `about ${formatNumber(ratio)} times` : "many times";
      const [few, many] = split.high.rows <= split.low.rows ? [split.high, "larger"] : [split.low, "smaller"];
      const where = faults.length > 0 ? ` The difference follows ${named(faults)}.` : "";
      const observed = `In ${counted(few.rows, "row")}, weight is ${size} ${many} than in the others.${where}`;
      return flagged(observed, few.rows, { faults: ["weight", ...faults] });
    };
  },
};

export const weightChecks: Check[] = [usableWeights, possiblePopulation, oneScale];

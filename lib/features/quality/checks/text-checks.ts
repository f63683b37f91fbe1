import { holdsCodes } from "@/lib/core/dictionary/stacked-labels";
import type { Check } from "./check";
import { rowRule, type Case } from "./row-rule";
import { any, filled, number, startingWith, type Rows } from "./rows";
import type { Survey } from "./survey";

// Block 1: text that is not what it seems, in any variable of the file.

/** Stata's `string()` writes a missing number as "." or ".a". An area is then ". - Name". */
const MISSING_NUMBER = /^\.[a-z]?(\s+-(\s.*)?)?$/s;

const missingNumber = (name: string): Rows => startingWith(name, ".", (value) => MISSING_NUMBER.test(value));

/** Filled, but with nothing that could tell one row from another. */
export const meaningless = (name: string): Rows =>
  any(
    missingNumber(name),
    startingWith(name, "", (v) => v === ""),
  );

/** A spreadsheet reads these as a number, or leaves them as text. */
const HARMLESS = /^([+-][\d\s.,]+(e[+-]?\d+|%)?|[=+@\s-]+)$/i;

const formula = (name: string): Rows => startingWith(name, "=+-@", (value) => value !== "" && !HARMLESS.test(value));

const inAnyText =
  (faulty: (name: string) => Rows) =>
  ({ textVariables }: Survey): Case[] =>
    textVariables.map((name) => ({ name, among: filled(name), faulty: faulty(name) }));

// prettier-ignore
export const textChecks: Check[] = [
  rowRule({
    id: "missing-as-text",
    title: "No missing number was turned into text",
    flaggedTitle: 'Some missing numbers were turned into the text "."',
    expected: 'A missing text is empty. It is not "." or ".a" to ".z", which would be stacked as values.',
    severity: "contradiction",
    cases: inAnyText(missingNumber),
  }),
  rowRule({
    id: "formula-text",
    title: "No text looks like a spreadsheet formula",
    flaggedTitle: "A spreadsheet would run some text as a formula",
    expected: "No text starts with =, +, - or @, unless it is a number.",
    severity: "oddity",
    cases: inAnyText(formula),
  }),
  rowRule({
    id: "unlabelled-numbers",
    title: "Numbers that are stacked as their labels all have one",
    flaggedTitle: "Some numbers have no label, and are stacked as digits among labels",
    expected: "Where the dictionary wants text and the file has labelled numbers, every number has a label.",
    severity: "oddity",
    cases: ({ variables, textVariables }) => [...variables].flatMap(([name, { valueLabels }]) =>
      valueLabels && textVariables.includes(name) && !holdsCodes(name)
        ? { name, among: filled(name), faulty: number(name, (code) => !valueLabels[code]?.trim()) }
        : [],
    ),
  }),
];

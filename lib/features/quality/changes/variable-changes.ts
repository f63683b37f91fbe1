import { counted, formatNumber, listedBriefly } from "@/lib/base/format";
import type { VariableProfile } from "@/lib/core/surveys/profile";
import { gap, type Change } from "./change";
import { medianOf, rangeOf } from "./range";
import { MINOR, type Finding } from "./row-changes";
import type { VariableComparison } from "@/lib/core/surveys/row-comparison";
import { amount, apart, percent, points, relative, type Format } from "./wording";

type Frequencies = NonNullable<VariableProfile["frequencies"]>;
type Labels = NonNullable<VariableComparison["labels"]>;
type Apart = (before: number, after: number, format: Format) => ReturnType<typeof apart>;

const MAX_QUOTED = 4;
const POOLED = "pooled values";
/** These differ between any two versions, by design. */
const VERSION_NUMBERS = /^ver(mast|alt)$/i;

/** Losing data weighs more than gaining it, and an empty variable almost nothing. */
export function presenceChange(
  kind: "added" | "dropped",
  { name, label, type, missingShare }: VariableProfile,
): Change {
  const present = `${type}, ${missingShare === 1 ? "empty" : `${percent(missingShare, 0)} missing`}`;
  const [before, after] = kind === "added" ? ["absent", present] : [present, "absent"];
  const size = missingShare === 1 ? MINOR : (1 - missingShare / 2) * (kind === "dropped" ? 1 : 0.3);
  return { kind, variable: name, subject: name, before, after, detail: label, size };
}

/** What reading the rows found in the variable, and that in words. */
type Read = { found: VariableComparison; change: Finding | null };

/**
 * Totals speak only where the rows have not. Between files of the same length any shift in them is an edit, and is
 * shown however small. When rows came or went, every figure moves a little, so only shifts in the usual digits are.
 */
export function variableChanges(
  before: VariableProfile,
  after: VariableProfile,
  { sameRows, isMatched, read }: { sameRows: boolean; isMatched: boolean; read?: Read },
): Change[] {
  const differ: Apart = (a, b, format) => apart(a, b, format, sameRows ? undefined : 0);
  const isSame = read?.found.values === "same";
  const findings = [
    isSame ? null : retyped(before, after),
    relabelled("Upper or lower case of the name", before.name, after.name),
    relabelled("Variable label", before.label, after.label),
    valueLabels(read?.found.labels ?? listedLabels(before, after), before.frequencies ?? []),
  ];
  if (isMatched && read) {
    // An amount has no from-to table, so its figures say which way it went.
    const figures = read.change && !before.frequencies && !after.frequencies && amounts(before, after, differ);
    findings.push(figures ? { ...read.change!, before: figures.before, after: figures.after } : read.change);
  } else if (!isSame) {
    const totals = [
      missing(before, after, differ),
      before.frequencies && after.frequencies
        ? frequencies(before, after, differ)
        : (amounts(before, after, differ) ?? listing(before, after)),
    ];
    findings.push(...(totals.some(Boolean) ? totals : [read?.change ?? null]));
  }
  return findings.flatMap((finding) => {
    if (!finding) return [];
    const isExpected = ["distribution", "values"].includes(finding.kind) && VERSION_NUMBERS.test(after.name);
    return { ...finding, variable: after.name, subject: after.name, size: isExpected ? MINOR : finding.size };
  });
}

function retyped(before: VariableProfile, after: VariableProfile): Finding | null {
  if (before.type === after.type) return null;
  // Stata's compress moves numbers between widths all the time.
  const matters = [before, after].some(isText) && Math.max(before.missingShare, after.missingShare) < 1;
  return { kind: "retyped", before: before.type, after: after.type, detail: null, size: matters ? 0.4 : MINOR };
}

function relabelled(detail: string, before: string | null, after: string | null): Finding | null {
  if (before === after) return null;
  return { kind: "label", before: before ?? "no label", after: after ?? "no label", detail, size: 2 * MINOR };
}

/** Of the values that both profiles list. */
function listedLabels(before: VariableProfile, after: VariableProfile): Labels {
  const earlier = new Map(before.frequencies?.map(({ value, label }) => [value, label]));
  const shown = (after.frequencies ?? []).flatMap(({ value, label: now }) => {
    const was = earlier.get(value);
    return was === undefined || was === now ? [] : { value, was, now };
  });
  return { count: shown.length, shown };
}

function valueLabels({ count, shown: changed }: Labels, before: Frequencies): Finding | null {
  if (count === 0) return null;
  const quote = (side: "was" | "now"): string =>
    listedBriefly(
      changed.map((change) => `${change.value} = ${change[side] ?? "no label"}`),
      MAX_QUOTED,
    );
  // A label that moved to another code means that the code now means something else.
  const labels = new Map(before.map(({ value, label }) => [label?.toLowerCase(), value]));
  const moved = changed.some(({ value, now }) => now !== null && (labels.get(now.toLowerCase()) ?? value) !== value);
  const reworded = changed.some(({ was, now }) => was && now && was.toLowerCase() !== now.toLowerCase());
  const size = moved ? 0.8 : reworded ? 0.1 : 2 * MINOR;
  return {
    kind: "label",
    before: quote("was"),
    after: quote("now"),
    detail:
      counted(count, "value label") +
      (count > changed.length ? `, ${formatNumber(count - changed.length)} not shown` : ""),
    size,
  };
}

function missing(
  { missingShare: was }: VariableProfile,
  { missingShare: now }: VariableProfile,
  differ: Apart,
): Finding | null {
  const emptiedOrFilled = was === 1 || now === 1;
  const texts = emptiedOrFilled ? apart(was, now, percent) : differ(was, now, percent);
  if (!texts) return null;
  const shift = Math.abs(now - was);
  // To empty a variable is to drop it, and to fill one is to add it.
  const size = now === 1 ? 0.5 + shift / 2 : was === 1 ? 0.15 + 0.15 * shift : shift;
  return { kind: "missing", before: texts.before, after: texts.after, detail: points(was, now, texts.extra), size };
}

/** Shows the value whose share moved most. The size is the part of the rows that would have to change value. */
function frequencies(before: VariableProfile, after: VariableProfile, differ: Apart): Finding | null {
  const [earlier, later] = [sharesOf(before), sharesOf(after)];
  const shifts = [...new Map([...earlier, ...later])].map(([value, { name }]) => {
    const [was, now] = [earlier.get(value)?.share ?? 0, later.get(value)?.share ?? 0];
    return { name, was, now, size: Math.abs(now - was) };
  });
  const [largest] = shifts.toSorted((a, b) => b.size - a.size);
  if (!largest) return null;

  const appeared = shifts.filter(({ was }) => was === 0).map(({ name }) => name);
  const vanished = shifts.filter(({ now }) => now === 0).map(({ name }) => name);
  const isRecoded = appeared.length + vanished.length > 0;
  const texts = (isRecoded ? apart : differ)(largest.was, largest.now, percent);
  if (!texts) return null;

  const moved = shifts.reduce((sum, { size }) => sum + size, 0) / 2;
  const size = Math.max(moved, isRecoded ? 5 * MINOR : 0);
  if (earlier.size === 1 && later.size === 1) {
    return { kind: "distribution", before: vanished[0]!, after: appeared[0]!, detail: null, size: size / 2 };
  }
  // A value that a profile does not list may still be among its pooled ones.
  const detail = [
    `At least ${percent(moved, texts.extra)} of the values changed.`,
    appeared.length > 0 &&
      `${before.pooled > 0 ? "Newly listed" : "New values"}: ${listedBriefly(appeared, MAX_QUOTED)}.`,
    vanished.length > 0 &&
      `${after.pooled > 0 ? "No longer listed" : "Removed values"}: ${listedBriefly(vanished, MAX_QUOTED)}.`,
  ];
  return {
    kind: "distribution",
    before: `${largest.name}: ${largest.was === 0 && before.pooled > 0 ? "not listed" : texts.before}`,
    after: `${largest.name}: ${largest.now === 0 && after.pooled > 0 ? "not listed" : texts.after}`,
    detail: detail.filter(Boolean).join(" "),
    size,
  };
}

/** By value. The pooled ones count as one, under null. */
function sharesOf({ frequencies, pooled }: VariableProfile): Map<string | null, { name: string; share: number }> {
  const parts = [...(frequencies ?? []), ...(pooled > 0 ? [{ value: null, label: null, count: pooled }] : [])];
  const total = parts.reduce((sum, { count }) => sum + count, 0);
  return new Map(
    parts.map(({ value, label, count }) => [
      value,
      { name: label ? `${value} (${label})` : (value ?? POOLED), share: count / total },
    ]),
  );
}

/** Means keep their usual digits, since the exact difference of two can be one person's answer. */
function amounts(before: VariableProfile, after: VariableProfile, differ: Apart): Finding | null {
  const [was, now] = [figuresOf(before), figuresOf(after)];
  if (!was || !now) return null;
  const hasMeans = before.mean !== null && after.mean !== null;
  const [from, to] = hasMeans ? [before.mean, after.mean] : [medianOf(before), medianOf(after)];
  // The last digits of a mean depend on the order of the rows, and on whether they are floats or doubles.
  const hasMoved = from !== null && to !== null && gap(from, to) > 1e-7 && differ(from, to, amount) !== null;
  if (!hasMoved && was === now) return null;
  return {
    kind: "distribution",
    before: was,
    after: was === now ? "nearly the same" : now,
    detail: hasMoved ? relative(from, to) : null,
    size: Math.max(hasMoved ? gap(from, to) : 0, was === now ? 0 : MINOR),
  };
}

/** Values that are listed on one side only have changed, though neither shares nor means can show how. */
function listing(before: VariableProfile, after: VariableProfile): Finding | null {
  const [was, now] = [valuesOf(before), valuesOf(after)];
  // Becoming text or becoming empty changes what is listed too, and is a finding of its own.
  const isAlike = isText(before) === isText(after) && Math.max(before.missingShare, after.missingShare) < 1;
  if (was === now || !isAlike) return null;
  return { kind: "distribution", before: was, after: now, detail: null, size: 10 * MINOR };
}

const isText = ({ type }: VariableProfile): boolean => type === "string";

function valuesOf(variable: VariableProfile): string {
  const { frequencies, pooled } = variable;
  if (!frequencies) return figuresOf(variable) || "not listed";
  return `${counted(frequencies.length, "value")}${pooled > 0 ? ` and ${POOLED}` : ""}`;
}

/** Empty if it has none. */
function figuresOf(variable: VariableProfile): string {
  const usual = (value: number): string => amount(value, 0);
  const [median, range] = [medianOf(variable), rangeOf(variable, usual)];
  const centre = variable.mean === null ? median !== null && `median ${usual(median)}` : `mean ${usual(variable.mean)}`;
  return [centre, range && `range ${range}`].filter(Boolean).join(", ");
}

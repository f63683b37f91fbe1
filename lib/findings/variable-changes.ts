import { counted, listedBriefly } from "@/lib/text/format";
import { gap, type Change } from "./change";
import type { VariableProfile } from "./profile";
import { amount, apart, percent, points, relative, type Format } from "./wording";

type Frequencies = NonNullable<VariableProfile["frequencies"]>;
type Finding = Omit<Change, "subject">;
type Apart = (before: number, after: number, format: Format) => ReturnType<typeof apart>;

const HOUSEKEEPING = 0.01;
const MAX_QUOTED = 4;
/** These differ between any two versions, by design. */
const VERSION_NUMBERS = /^ver(mast|alt)$/i;

/** Losing data weighs more than gaining it, and an empty variable next to nothing. */
export function presenceChange(
  kind: "added" | "dropped",
  { name, label, type, missingShare }: VariableProfile,
): Change {
  const present = `${type}, ${missingShare === 1 ? "empty" : `${percent(missingShare, 0)} missing`}`;
  const [before, after] = kind === "added" ? ["absent", present] : [present, "absent"];
  const size = missingShare === 1 ? HOUSEKEEPING : (1 - missingShare / 2) * (kind === "dropped" ? 1 : 0.3);
  return { kind, subject: name, before, after, detail: label, size };
}

/**
 * Between files of the same length any shift is an edit, and is shown however small. When rows came or went, every
 * figure moves a little, so only shifts that show in the usual digits are.
 */
export function variableChanges(before: VariableProfile, after: VariableProfile, sameRows: boolean): Change[] {
  const differ: Apart = (a, b, format) => apart(a, b, format, sameRows ? undefined : 0);
  const findings = [
    retyped(before, after),
    relabelled("Spelling of the name", before.name, after.name),
    relabelled("Variable label", before.label, after.label),
    valueLabels(before.frequencies ?? [], after.frequencies ?? []),
    missing(before, after, differ),
    before.frequencies && after.frequencies
      ? frequencies(before.frequencies, after.frequencies, differ)
      : (amounts(before, after, differ) ?? listing(before, after)),
  ];
  return findings.flatMap((finding) => {
    if (!finding) return [];
    const isExpected = finding.kind === "distribution" && VERSION_NUMBERS.test(after.name);
    return { ...finding, subject: after.name, size: isExpected ? HOUSEKEEPING : finding.size };
  });
}

function retyped(before: VariableProfile, after: VariableProfile): Finding | null {
  if (before.type === after.type) return null;
  // Stata's compress moves numbers between widths all the time.
  const matters = [before, after].some(isText) && Math.max(before.missingShare, after.missingShare) < 1;
  return { kind: "retyped", before: before.type, after: after.type, detail: null, size: matters ? 0.4 : HOUSEKEEPING };
}

function relabelled(detail: string, before: string | null, after: string | null): Finding | null {
  if (before === after) return null;
  return { kind: "label", before: before ?? "no label", after: after ?? "no label", detail, size: 2 * HOUSEKEEPING };
}

function valueLabels(before: Frequencies, after: Frequencies): Finding | null {
  const earlier = new Map(before.map(({ value, label }) => [value, label]));
  const changed = after.flatMap(({ value, label: now }) => {
    const was = earlier.get(value);
    return was === undefined || was === now ? [] : { value, was, now };
  });
  if (changed.length === 0) return null;

  const quote = (side: "was" | "now"): string =>
    listedBriefly(
      changed.map((change) => `${change.value} = ${change[side] ?? "no label"}`),
      MAX_QUOTED,
    );
  // A label that moved to another code means that the code now stands for something else.
  const labels = new Map(before.map(({ value, label }) => [label?.toLowerCase(), value]));
  const moved = changed.some(({ value, now }) => now !== null && (labels.get(now.toLowerCase()) ?? value) !== value);
  const reworded = changed.some(({ was, now }) => was && now && was.toLowerCase() !== now.toLowerCase());
  const size = moved ? 0.8 : reworded ? 0.1 : 2 * HOUSEKEEPING;
  return {
    kind: "label",
    before: quote("was"),
    after: quote("now"),
    detail: counted(changed.length, "value label"),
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
function frequencies(before: Frequencies, after: Frequencies, differ: Apart): Finding | null {
  const [earlier, later] = [sharesOf(before), sharesOf(after)];
  const shifts = [...new Map([...before, ...after].map(({ value, label }) => [value, label]))].map(([value, label]) => {
    const [was, now] = [earlier.get(value) ?? 0, later.get(value) ?? 0];
    return { name: label ? `${value} (${label})` : value, was, now, size: Math.abs(now - was) };
  });
  const [largest] = shifts.toSorted((a, b) => b.size - a.size);
  if (!largest) return null;

  const appeared = shifts.filter(({ was }) => was === 0).map(({ name }) => name);
  const vanished = shifts.filter(({ now }) => now === 0).map(({ name }) => name);
  const isRecoded = appeared.length + vanished.length > 0;
  const texts = (isRecoded ? apart : differ)(largest.was, largest.now, percent);
  if (!texts) return null;

  const moved = shifts.reduce((sum, { size }) => sum + size, 0) / 2;
  const size = Math.max(moved, isRecoded ? 5 * HOUSEKEEPING : 0);
  if (before.length === 1 && after.length === 1) {
    return { kind: "distribution", before: vanished[0]!, after: appeared[0]!, detail: null, size: size / 2 };
  }
  const detail = [
    `The distribution moved by ${percent(moved, texts.extra)} of the values.`,
    appeared.length > 0 && `New: ${listedBriefly(appeared, MAX_QUOTED)}.`,
    vanished.length > 0 && `Gone: ${listedBriefly(vanished, MAX_QUOTED)}.`,
  ];
  return {
    kind: "distribution",
    before: `${largest.name}: ${texts.before}`,
    after: `${largest.name}: ${texts.after}`,
    detail: detail.filter(Boolean).join(" "),
    size,
  };
}

function sharesOf(frequencies: Frequencies): Map<string, number> {
  const total = frequencies.reduce((sum, { count }) => sum + count, 0);
  return new Map(frequencies.map(({ value, count }) => [value, count / total]));
}

function amounts(before: VariableProfile, after: VariableProfile, differ: Apart): Finding | null {
  if (before.mean === null || after.mean === null) return null;
  const [was, now] = [rangeOf(before), rangeOf(after)];
  // The last digits of a mean depend on the order of the rows, and on whether they are floats or doubles.
  const means = gap(before.mean, after.mean) > 1e-7 ? differ(before.mean, after.mean, amount) : null;
  if (!means && was === now) return null;
  return {
    kind: "distribution",
    before: `mean ${means?.before ?? amount(before.mean, 0)}${was}`,
    after: `mean ${means?.after ?? amount(after.mean, 0)}${now}`,
    detail: means ? relative(before.mean, after.mean) : "Only the range changed.",
    size: Math.max(gap(before.mean, after.mean), was === now ? 0 : HOUSEKEEPING),
  };
}

/** Values that are listed on one side only have changed, though neither shares nor means can show how. */
function listing(before: VariableProfile, after: VariableProfile): Finding | null {
  const [was, now] = [valuesOf(before), valuesOf(after)];
  // Becoming text or becoming empty changes what is listed too, and is a finding of its own.
  const isAlike = isText(before) === isText(after) && Math.max(before.missingShare, after.missingShare) < 1;
  if (was === now || !isAlike) return null;
  return { kind: "distribution", before: was, after: now, detail: null, size: 10 * HOUSEKEEPING };
}

const isText = ({ type }: VariableProfile): boolean => type === "string";

const valuesOf = ({ frequencies }: VariableProfile): string =>
  frequencies ? counted(frequencies.length, "value") : "too varied to list";

const rangeOf = ({ min, max }: VariableProfile): string =>
  min === null || max === null ? "" : `, from ${amount(min, 0)} to ${amount(max, 0)}`;

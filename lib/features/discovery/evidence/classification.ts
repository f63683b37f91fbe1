import { readForm, type Field } from "./form";
import { isHarmless, PERMISSION } from "./open-wording";
import { withPlainSigns } from "./plain-text";
import { reading, verdicts, type Reading, type Span, type Verdict } from "./reading";
import { ACCESS_TOPIC, DOUBT, restrictionsIn } from "./restrictive-wording";
import { sentencesOf, spansOf } from "./sentences";

export type { Reading };

type Prose = { permissions: Span[]; restrictions: Span[]; doubts: Span[]; mentions: Span[]; allHarmless: boolean };

/** What one README says. A form is read by its fields and never falls through to its prose. */
export function readClassification(text: string): Reading {
  const plain = withPlainSigns(text);
  if (plain.trim() === "") return reading(verdicts.empty);
  const { fields, notes } = readForm(plain);
  const prose = proseOf(notes);
  return fields.length > 0 ? fromFields(fields, prose) : fromProse(prose);
}

function proseOf(notes: string): Prose {
  const sentences = sentencesOf(notes);
  return {
    permissions: sentences.flatMap((sentence) => spansOf(PERMISSION, sentence)),
    restrictions: sentences.flatMap(restrictionsIn),
    doubts: sentences.flatMap((sentence) => spansOf(DOUBT, sentence)),
    mentions: sentences.flatMap((sentence) => spansOf(ACCESS_TOPIC, sentence)),
    allHarmless: sentences.every(isHarmless),
  };
}

function fromFields(fields: Field[], { permissions, restrictions, doubts, mentions }: Prose): Reading {
  const saying = (value: Field["value"]): Field[] => fields.filter((field) => field.value === value);
  const hasMainLine = (some: Field[]): boolean => some.some(({ isCode }) => !isCode);
  const [open, closed] = [saying("Official Use"), saying("Confidential")];
  const [unknown, unfilled] = [saying("unknown"), saying("unfilled")];
  const cautions = [...restrictions, ...doubts];

  if (open.length > 0 && closed.length > 0) return reading(verdicts.fieldsDisagree, closed, open);
  if (hasMainLine(closed)) return reading(verdicts.confidentialField, closed, permissions);
  // A code alone may close access, but never opens it.
  if (closed.length > 0) return reading(verdicts.confidentialCode, closed, [...unknown, ...permissions]);
  if (unknown.length > 0) return reading(verdicts.unknownValue, open, [...unknown, ...cautions]);
  if (!hasMainLine(open)) return reading(verdicts.unfilled, fields, [...cautions, ...mentions]);
  if (hasMainLine(unfilled)) return reading(verdicts.fieldsDisagree, open, unfilled);
  return reading(restrictions.length > 0 ? verdicts.notesRestrict : verdicts.officialField, open, cautions);
}

function fromProse({ permissions, restrictions, doubts, mentions, allHarmless }: Prose): Reading {
  if (restrictions.length > 0) return reading(verdicts.restrictiveProse, restrictions, permissions);
  if (doubts.length > 0) return reading(verdicts.doubtfulProse, [], doubts);
  if (permissions.length > 0) return reading(allHarmless ? verdicts.openProse : verdicts.unclearProse, permissions);
  return reading(mentions.length > 0 ? verdicts.doubtfulProse : verdicts.silent, [], mentions);
}

/** What a version's READMEs say together, whatever their order. */
export function combineReadings(readings: readonly Reading[]): Verdict {
  // Between equals, the sentence only keeps the order of the files from choosing which explanation is shown.
  const sorted = readings.toSorted((a, b) => weight(b) - weight(a) || a.rule.localeCompare(b.rule, "en"));
  const [best, ...others] = sorted;
  if (!best) return verdicts.missing;

  const against = others.filter((other) => contradicts(other, best));
  if (against.length === 0) return withoutMarks(best);
  // A README that nobody has read disagrees with nothing, but it could say anything.
  const [first] = against;
  return first && against.every(({ isUnread }) => isUnread) ? withoutMarks(first) : verdicts.readmesDisagree;
}

const withoutMarks = ({ classification, basis, rule }: Reading): Verdict => ({ classification, basis, rule });

/** An untouched form, or a text that says nothing about access. Wording that we do not understand is not silent. */
const isSilent = ({ basis, marks, isUnread }: Reading): boolean =>
  basis === "unfilled"
    ? marks.every(({ role }) => role !== "contrary")
    : basis === "unrecognised" && marks.length === 0 && !isUnread;

/** Which reading represents the version when none contradicts it. */
function weight(one: Reading): number {
  if (one.classification !== null) return one.basis === "field" ? 5 : 4;
  if (one.basis === "conflict") return 3;
  return isSilent(one) ? Number(one.basis === "unfilled") : 2;
}

/** Doubt alone is enough to stop Official Use. It does not stop Confidential, because restricting never waits. */
function contradicts(other: Reading, { classification }: Reading): boolean {
  if (classification === null) return false;
  if (other.classification !== null) return other.classification !== classification;
  return other.basis === "conflict" || (classification === "Official Use" && !isSilent(other));
}

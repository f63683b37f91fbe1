import type { Basis, Classification } from "@/lib/core/surveys/classification";

/** Offsets into the README's text; `end` is excluded. */
export type Span = { start: number; end: number };
type Mark = Span & { role: "deciding" | "contrary" };

export type Reading = {
  /** Null means that a person must decide. */
  classification: Classification | null;
  basis: Basis;
  /** One sentence that tells an analyst which rule applied. It is only ever shown. */
  rule: string;
  /** Sorted and never overlapping. */
  marks: Mark[];
  /** It is not plain text, or is too large, so it could say anything. */
  isUnread: boolean;
};

export type Verdict = Omit<Reading, "marks" | "isUnread">;

const verdict = (classification: Classification | null, basis: Reading["basis"], rule: string): Verdict => ({
  classification,
  basis,
  rule,
});

/** Every possible result for a README, or for a version's READMEs together. */
export const verdicts = {
  officialField: verdict("Official Use", "field", "The Classification field says Official Use."),
  confidentialField: verdict("Confidential", "field", "The Classification field says Confidential."),
  confidentialCode: verdict(
    "Confidential",
    "field",
    "The Classification field is not filled, but its code says Confidential.",
  ),
  fieldsDisagree: verdict(null, "conflict", "The form's classification lines disagree with one another."),
  notesRestrict: verdict(
    null,
    "conflict",
    "The Classification field says Official Use, but the notes restrict the data.",
  ),
  unknownValue: verdict(null, "unrecognised", "The form has a value other than exactly OFFICIAL_USE or CONFIDENTIAL."),
  unfilled: verdict(null, "unfilled", "Nobody has chosen one value in the Classification field."),
  empty: verdict(null, "unfilled", "The README is empty."),

  openProse: verdict(
    "Official Use",
    "prose",
    "There is no Classification field; the text permits use and sets no limit.",
  ),
  restrictiveProse: verdict("Confidential", "prose", "There is no Classification field; the text restricts the data."),
  doubtfulProse: verdict(
    null,
    "unrecognised",
    "There is no Classification field, and the text may limit use without saying how much.",
  ),
  unclearProse: verdict(
    null,
    "unrecognised",
    "There is no Classification field; the text permits use, but also says other things that a person must read.",
  ),
  silent: verdict(
    null,
    "unrecognised",
    "There is no Classification field, and no wording about access was recognised.",
  ),

  notText: verdict(null, "unrecognised", "A README is not plain text; open it in the library and read it yourself."),
  tooLarge: verdict(
    null,
    "unrecognised",
    "A README is too large to be read here; open it in the library and read it yourself.",
  ),

  missing: verdict(null, "missing", "No README was found in the version's folder or its master's."),
  readmesDisagree: verdict(null, "conflict", "The version's READMEs disagree, or one makes another doubtful."),
};

// More would not help a reader, and would make the stored reading large.
const MAX_MARKS = 100;

/** A verdict with its evidence. A contrary span gives way to a deciding one that it overlaps. */
export function reading(result: Verdict, deciding: Span[] = [], contrary: Span[] = []): Reading {
  const marks: Mark[] = [];
  const add = (spans: Span[], role: Mark["role"]): void => {
    for (const { start, end } of spans.slice(0, MAX_MARKS)) {
      if (marks.every((mark) => mark.end <= start || end <= mark.start)) marks.push({ start, end, role });
    }
  };
  add(deciding, "deciding");
  add(contrary, "contrary");
  const isUnread = result === verdicts.notText || result === verdicts.tooLarge;
  return { ...result, isUnread, marks: marks.sort((a, b) => a.start - b.start) };
}

import type { Classification } from "@/lib/core/surveys/classification";
import type { Span } from "./reading";

/** A Classification or Classification_code line of the team's form. */
export type Field = Span & { isCode: boolean; value: Classification | "unfilled" | "unknown" };

// Only a line that starts with the name is the field, so "Previous classification: ..." is not.
const NAME = String.raw`^([ \t]*(?:[-*•] )?)[*"]{0,2}classification(\\?[ _-]?code)?[*"]{0,2}`;
const SEPARATOR = String.raw`(?:[ \t]*[:=]|[ \t]+-(?= )|\t)`;
// A value that was wrapped to the next line may close access, but never opens it.
const VALUE = String.raw`((?:\s{1,20}(?=(?:strictly.)?conf(?:idential)?\b))?.*)$`;
const FIELD = new RegExp(NAME + SEPARATOR + VALUE, "gim");
const OPTION = /^[[(<"'*]*([A-Z][A-Z ]*[A-Z])(?: \(([A-Z]+)\))?[\])>"'*]*[.;]?$/;

const spellings = new Map<string, Classification>([
  ["OFFICIALUSE", "Official Use"],
  ["OFFICIALUSEONLY", "Official Use"],
  ["FOROFFICIALUSE", "Official Use"],
  ["FOROFFICIALUSEONLY", "Official Use"],
  ["OUO", "Official Use"],
  ["CONFIDENTIAL", "Confidential"],
  ["STRICTLYCONFIDENTIAL", "Confidential"],
  ["HIGHLYCONFIDENTIAL", "Confidential"],
  ["CONF", "Confidential"],
]);

// A wrapped line can qualify a value just as words beside it do.
const NEARBY = 200;
const QUALIFIED_ABOVE =
  /\b(?:previous|old|former|earlier|original|example|e\.g\.|proposed|requested|draft|not)[:\s]*$/i;
const QUALIFIED_BELOW = [
  /^\s*(?:[-*] )?(?:not (?:yet|granted|confirmed)|pending|until|unless|except|subject to|provisional|tbc|tbd)\b/i,
  // With a capital, these start ordinary notes such as "For questions, write to...".
  /^\s*(?:[(|/]|(?:not|if|once|when|after|from|but|provided|only|for|or)\b)/,
];

/** The form's classification lines, and the text with those lines blanked so that offsets hold. */
export function readForm(text: string): { fields: Field[]; notes: string } {
  const fields = [...text.matchAll(FIELD)].map(
    ({ 0: line, 1: indent = "", 2: code, 3: written = "", index }): Field => {
      const span = { start: index + indent.length, end: index + line.trimEnd().length };
      const value = valueOf(written);
      const isQualified = value === "Official Use" && hasQualifierNearby(text, span);
      return { ...span, isCode: code !== undefined, value: isQualified ? "unknown" : value };
    },
  );
  return { fields, notes: text.replace(FIELD, (line) => " ".repeat(line.length)) };
}

function valueOf(written: string): Field["value"] {
  // Markdown puts a backslash before an underscore.
  const plain = written.toUpperCase().replace(/[\s\\_-]+/g, " ");
  const options = plain
    .replace(/^\*\* /, "")
    .split(/[|/]|\bOR\b/)
    .map((option) => option.trim())
    .filter((option) => option !== "" && option !== "[]");
  const values = new Set(options.map(optionOf));
  if (values.has("unknown")) return isConfidentialWithRemark(plain) ? "Confidential" : "unknown";
  const [only] = values;
  return only && values.size === 1 ? only : "unfilled";
}

/** One option, bare or in the template's brackets, perhaps with its own code after it. */
function optionOf(option: string): Classification | "unknown" {
  const [, name = "", code] = OPTION.exec(option.replace(/^\[ (.*) \]$/, "$1")) ?? [];
  const value = spellings.get(name.replaceAll(" ", ""));
  return value && (code === undefined || spellings.get(code) === value) ? value : "unknown";
}

/** "CONFIDENTIAL (see the agreement)" should restrict at once. No remark is forgiven after OFFICIAL_USE. */
const isConfidentialWithRemark = (plain: string): boolean =>
  /^ ?(?:STRICTLY )?CONFIDENTIAL\b/.test(plain) && !/OFFICIAL|OUO|PUBLIC|NO LONGER|[?|]/.test(plain);

const hasQualifierNearby = (text: string, { start, end }: Span): boolean =>
  QUALIFIED_ABOVE.test(text.slice(Math.max(0, start - NEARBY), start)) ||
  QUALIFIED_BELOW.some((qualifier) => qualifier.test(text.slice(end, end + NEARBY)));

import { groupBy } from "@/lib/base/collections";
import type { StackColumn } from "./dictionary-column";

/** Texts by number. */
export type Labels = Readonly<Record<string, string>>;

const isClassification = (name: string): boolean => /^(occup_isco|industrycat_isic)/.test(name);
const isIdentifier = (name: string): boolean => /^(hhid|pid|psu|ssu|gaul_adm\d+_code)$/.test(name);

/** Whether the column holds codes, which a title would not replace. */
export const holdsCodes = (name: string): boolean => isClassification(name) || isIdentifier(name);

/** "0111", "0111 Cereals" and "A - Agriculture" give their codes. */
const LEADING_CODE = /^(?:\d{4}(?!\d)|\d{1,3}$|[A-Z](?=$|\s*[-–:.]\s))/;

/**
 * What the labelled numbers of a variable become in a text column. Null if none changes. Any other number stays in
 * digits, and two numbers that share a label stay different, so nothing is lost.
 */
export function stackedLabels(
  { name, type }: Pick<StackColumn, "name" | "type">,
  valueLabels: Labels | null,
): Labels | null {
  if (type !== "string" || !valueLabels) return null;
  // A missing code stays missing, whatever its label.
  const labelled = Object.entries(valueLabels).filter(([code, label]) => !code.startsWith(".") && label.trim() !== "");
  const uses = groupBy(labelled, ([, label]) => label);

  function textOf(code: string, label: string): string | undefined {
    if (isClassification(name)) return LEADING_CODE.exec(label.trim())?.[0];
    const isShared = uses.get(label)!.length > 1;
    if (!isIdentifier(name)) return isShared ? `${code} - ${label}` : label;
    // Stata's `encode` leaves the identifier itself in the label.
    return !isShared && /\d/.test(label) && !/\s/.test(label) ? label : undefined;
  }
  const texts = labelled.map(([code, label]) => [code, textOf(code, label) ?? code] as const);
  const changed = texts.filter(([code, text]) => text !== code);
  return changed.length > 0 ? Object.fromEntries(changed) : null;
}

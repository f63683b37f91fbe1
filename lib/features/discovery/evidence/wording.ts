import { diffWords } from "diff";
import { digestOf } from "@/lib/base/digest";
import { excerpt, listed } from "@/lib/base/format";

/** `text` is empty for one that cannot be read as text, which then counts by its bytes. */
type Readme = { path: string; sha256: string; text: string };

const wordingOf = ({ text, sha256 }: Readme): string => text.normalize().replace(/[\s\u200B]+/g, "") || sha256;

/** The same for READMEs that differ only in spacing, encoding, names or number of copies. */
export const wordingDigestOf = (readmes: readonly Readme[]): string =>
  digestOf([...new Set(readmes.map(wordingOf))].sort());

export type Passage = { text: string; change: "added" | "removed" | null };

/** Past this many changed words, all of the old text is shown as removed and all of the new as added. */
const MOST_EDITS = 2_000;

/** The READMEs that differ as one text, with what went and what came marked. */
export function compareWording(before: readonly Readme[], after: readonly Readme[]): Passage[] {
  function onlyIn(these: readonly Readme[], others: readonly Readme[]): string {
    const shared = new Set(others.map(wordingOf));
    const texts = these.filter((readme) => !shared.has(wordingOf(readme))).map(textOf);
    return texts.join("\n\n").normalize();
  }
  const [old, now] = [onlyIn(before, after), onlyIn(after, before)];
  const parts = diffWords(old, now, { maxEditLength: MOST_EDITS }) ?? [
    { value: old, added: false, removed: true },
    { value: now, added: true, removed: false },
  ];
  return parts.map(({ value, added, removed }) => ({
    text: value,
    change: added ? "added" : removed ? "removed" : null,
  }));
}

const textOf = ({ path, sha256, text }: Readme): string =>
  text.trim() || `[${path.split("/").at(-1)}, which has no text that can be shown: ${sha256.slice(0, 12)}]`;

/** The difference in a line, or null if the wording is the same. */
export function describeWordingChange(before: readonly Readme[], after: readonly Readme[]): string | null {
  if (wordingDigestOf(before) === wordingDigestOf(after)) return null;
  const passages = compareWording(before, after);
  const parts = (["added", "removed"] as const).flatMap((change) => {
    const texts = passages.filter((passage) => passage.change === change).map(({ text }) => text.trim());
    return texts.length > 0 ? `${change} "${excerpt(texts.join(" … "), 200)}"` : [];
  });
  return `Someone ${listed(parts) || "changed their wording"}.`;
}

/** Soft hyphens, marks of direction and the like. The two joiners stay, since some scripts are spelt with them. */
const INVISIBLE = /[\u00AD\u061C\u200E\u200F\u202A-\u202E\u2060-\u2069\uFEFF]/g;

/** The text that a person saw in the editor, without what saving or pasting added. PostgreSQL can always store it. */
export const asSeen = (text: string): string =>
  text
    .replace(INVISIBLE, "")
    // Notepad has saved the first where it wrapped a line, and saves the second for a space in Markdown.
    .replaceAll("\r\r\n", "\r\n")
    .replace(/&(?:nbsp|#x20);/g, " ")
    // A PDF's ligatures.
    .replace(/[\uFB00-\uFB04]/g, (letters) => letters.normalize("NFKC"))
    .replace(/[^\P{Cc}\t\n\r]|\p{Cs}/gu, " ");

/** Full-width punctuation and letters, as East Asian keyboards type them, in their ordinary forms. */
export const halfWidth = (text: string): string =>
  text.replace(/[\uFF01-\uFF5E]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0));

/** Typographic look-alikes as the ASCII that patterns expect. One character for one, so offsets still hold. */
export const withPlainSigns = (text: string): string =>
  halfWidth(text)
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201C\u201D]/g, '"')
    .replace(/[\p{Zs}\u200B]/gu, " ");

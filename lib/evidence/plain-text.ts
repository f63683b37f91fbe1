/** Without control characters and lone surrogates, which nobody typed and PostgreSQL cannot always store. */
export const storable = (text: string): string => text.replace(/[^\P{Cc}\t\n\r]|\p{Cs}/gu, " ");

/** Full-width punctuation and letters, as East Asian keyboards type them, in their ordinary forms. */
export const halfWidth = (text: string): string =>
  text.replace(/[\uFF01-\uFF5E]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0));

/** Typographic look-alikes as the ASCII that patterns expect. One character for one, so offsets still hold. */
export const withPlainSigns = (text: string): string =>
  halfWidth(text)
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201C\u201D]/g, '"')
    .replace(/[\p{Zs}\u200B\uFEFF]/gu, " ");

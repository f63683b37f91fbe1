import type { Span } from "./reading";

export type Sentence = { start: number; text: string };

/** Alternatives, for building patterns. */
export const anyOf = (...sources: string[]): string => `(?:${sources.join("|")})`;

/** A pattern of whole words in any case. A space in it matches any white space, so wrapped lines hide nothing. */
export const phrase = (...sources: string[]): RegExp =>
  new RegExp(String.raw`\b${anyOf(...sources).replaceAll(" ", String.raw`\s+`)}\b`, "gi");

// Text pasted from an email can have an empty line after each of its lines, so one before a small letter ends nothing.
const SENTENCE_END = /[.;!](?=\s|$)|(?:\r\n|\r(?!\n)|\n)[ \t]*(?=[\r\n])(?![\s>]{1,20}\p{Ll})|$/gu;

/** A sentence ends at a full stop, a semicolon or an empty line, but not at the end of a line. */
export function sentencesOf(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let start = 0;
  for (const end of text.matchAll(SENTENCE_END)) {
    sentences.push({ start, text: text.slice(start, end.index) });
    start = end.index + end[0].length;
  }
  return sentences.filter((sentence) => sentence.text.trim() !== "");
}

export const spansOf = (pattern: RegExp, { start, text }: Sentence): Span[] =>
  [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    start: start + index,
    end: start + index + found.length,
  }));

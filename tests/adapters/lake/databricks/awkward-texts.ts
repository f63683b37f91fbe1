import fc from "fast-check";

const pieces = [
  "'",
  '"',
  "\\",
  "`",
  "$",
  "${env:HOME}",
  "\\u0027",
  "\n",
  "\0",
  "%",
  "_",
  "--",
  "/*",
  ":a",
  "?",
  "é",
  "😀",
  "n",
];
export const texts = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 });

import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { readReadme } from "@/lib/features/discovery/evidence/readme";

// However a README was saved or pasted, a restriction in it must not be lost.
const FORM = "Classification: OFFICIAL_USE\r\nClassification_code: OUO\r\n\r\n";
const ENGLISH = "The data were sent to the team in the spring, and the files of the rounds are in the folder. ".repeat(
  3,
);
const read = (content) => readReadme("ReadMe.txt", Buffer.from(content));
const CONFLICT = { classification: null, basis: "conflict" };

test.each(["utf-8", "utf-16le", "utf-16be", "windows-1252"])("one curly apostrophe in English, saved as %s", (name) => {
  const text = `${FORM}${ENGLISH}They can’t be shared.`;
  expect(read(iconv.encode(text, name, { addBOM: name.includes("16") }))).toMatchObject({ text, reading: CONFLICT });
});

test.each(["shift_jis", "gbk", "big5", "euc-kr", "macintosh"])("a restriction survives a wrong guess at %s", (name) => {
  expect(read(iconv.encode(`${FORM}They can’t be shared.`, name)).reading).toMatchObject(CONFLICT);
});

test.each([
  "This file is now confidential\r\n\r\ndetails from the TTL",
  "They must **not** be shared.",
  "They can´t be shared.",
  "They cant be shared.",
  "They canâ€™t be shared.",
  "Permission hasn’t been granted.",
  "Now confi\u00ADdential.",
  "Now conﬁdential.",
  "Do not&nbsp;share.",
  "Use is approved case-by-\r\ncase.",
  "Public: no\r\nConfidential data.",
  "Public: no\r\n\r\nconfidential data.",
  "Public? No -> confidential.",
  "\u200EClassification_code: CONF",
  "Classification\\_code: CONF",
  "Classification_code:\r\nCONF",
  "2. Classification_code: CONF",
])("Official Use conflicts with %j", (notes) => {
  expect(read(FORM + notes).reading).toMatchObject(CONFLICT);
});

test("a restriction is found wherever its lines were wrapped, and by whatever", () => {
  const words = "these files must not ever be passed on".split(" ");
  const gap = fc.constantFrom(" ", "\u00A0", "\n", "\r\n", "\r\r\n", "\r\n\r\n", "\r\n> ", "\r\n>\r\n> ", "\u2028");
  fc.assert(
    fc.property(fc.tuple(...words.map(() => gap)), (gaps) => {
      expect(read(FORM + words.map((word, at) => word + gaps[at]).join("")).reading).toMatchObject(CONFLICT);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ["Classification:\r\nCONFIDENTIAL", "Confidential"],
  ["Classification:\r\nCONFIDENTIAL| OFFICIAL_USE", null],
  ["Classification:\r\nOFFICIAL_USE", null],
  ["Classification: OFFICIAL_USE |\r\nCONFIDENTIAL", null],
  ["**Classification:** OFFICIAL\\_USE\r\nClassification\\_code: OUO", "Official Use"],
])("the wrapped or escaped field %j is %s", (text, classification) => {
  expect(read(text).reading).toMatchObject({ classification });
});

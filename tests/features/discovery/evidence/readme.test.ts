import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { readReadme } from "@/lib/features/discovery/evidence/readme";

const FORM = "Classification: OFFICIAL_USE\r\nClassification_code: OUO\r\n\r\nReçu de l’institut en février.\r\n";

test.each([
  ["UTF-8", Buffer.from(FORM)],
  ["UTF-8 with a mark", iconv.encode(FORM, "utf-8", { addBOM: true })],
  ["UTF-16", iconv.encode(FORM, "utf-16le", { addBOM: true })],
  ["Windows-1252", iconv.encode(FORM, "windows-1252")],
  ["DOS text", Buffer.from("Classification: OFFICIAL_USE\x1a")],
  ["one short line", Buffer.from("Classification: OUO")],
])("a form saved as %s is read", (_, bytes) => {
  expect(readReadme("ReadMe.txt", bytes).reading).toMatchObject({ classification: "Official Use", basis: "field" });
});

test.each([
  ["a Word file", "ReadMe.docx", FORM],
  ["a PDF", "ReadMe.PDF", FORM],
  ["a Word file renamed", "ReadMe.txt", `PK\x03\x04\x14\0\n${FORM}`],
  ["rich text renamed", "ReadMe.txt", `{\\rtf1\\strike\n${FORM}}`],
  ["a half-copied file", "ReadMe.txt", FORM + "\0".repeat(100)],
  ["a web page from Word, renamed", "ReadMe.txt", `MIME-Version: 1.0\r\n${FORM}`],
  ["HTML below an empty line", "ReadMe.txt", `\r\n<html><s>\r\n${FORM}`],
  ["a note in ISO-2022", "ReadMe.txt", "Classification: OUO\r\n\x1b$B6&M-6X;_\x1b(B"],
  ["UTF-16 without its mark", "ReadMe.txt", iconv.encode(FORM, "utf-16le")],
  [
    "UTF-16 with a line from a command prompt",
    "ReadMe.txt",
    Buffer.concat([iconv.encode(FORM, "utf-16le", { addBOM: true }), Buffer.from("Now confidential\r\n")]),
  ],
])("%s is left for a person to open", (_, path, content) => {
  expect(readReadme(path, Buffer.from(content))).toEqual({
    text: "",
    reading: {
      classification: null,
      basis: "unrecognised",
      rule: expect.stringContaining("open it"),
      marks: [],
      isUnread: true,
    },
  });
});

test("a README that is partly illegible still restricts", () => {
  const form = iconv.encode("Classification: CONFIDENTIAL\r\n", "utf-16le", { addBOM: true });
  for (const bytes of [
    Buffer.concat([form, Buffer.from("A note\r\n")]),
    Buffer.from("Classification: CONFIDENTIAL\r\n\x1b$B6&M-6X;_\x1b(B"),
  ])
    expect(readReadme("ReadMe.txt", bytes).reading.classification).toBe("Confidential");
});

test("any bytes give text that PostgreSQL can store, and never Official Use", () => {
  const start = fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf], [0xff, 0xfe, 0x00, 0xd8]);
  fc.assert(
    fc.property(start, fc.uint8Array({ maxLength: 40 }), (mark, bytes) => {
      const { text, reading } = readReadme("ReadMe.txt", Buffer.from([...mark, ...bytes]));
      expect(text).not.toMatch(/[\0\p{Cs}]/u);
      expect(reading.classification).toBeNull();
    }),
    { seed: 1, numRuns: 1000 },
  );
});

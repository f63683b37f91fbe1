import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readChangeNote } from "@/lib/features/discovery/evidence/change-note";

const OPEN = "<_Version Control_>";
const CLOSE = "</_Version Control_>";
const third = { master: 1, adaptation: 3 };
const program = (...lines) => ["/*", OPEN, ...lines, CLOSE, "*/", "clear"].join("\n");
const read = (...lines) => readChangeNote(program(...lines), third);
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

test.each([
  ["[2024-02-29]", "2024-02-29"],
  ["[ 2024.2.9 ]", "2024-02-09"],
  ["(2024-02-09)", "2024-02-09"],
  ["2024\u201102\u201109", "2024-02-09"],
  ["\u200E2024-\u200E02-\u200E09", "2024-02-09"],
  ["10:32 AM 2/19/2024", "2024-02-19"],
  ["2024-02-09 10:32", "2024-02-09"],
  ["20240209", "2024-02-09"],
  ["9 February 2024", "2024-02-09"],
  ["Feb. 9th, 2024", "2024-02-09"],
  ["09Feb2024", "2024-02-09"],
  ["19/02/2024", "2024-02-19"],
  ["02/19/2024", "2024-02-19"],
  ["09/02/2024", null],
  ["2023-02-29", null],
  ["2024-19-02", null],
  ["[2024-02-D1]", null],
  ["[2024-02]", null],
  ["February 2024", null],
  ["[YYYY-MM-DD]", null],
  ["[20245-02-09]", null],
  ["[]", null],
])("the date %s reads as %s, and stays out of the note", (written, date) => {
  expect(read(`* Date: ${written} - Hours redone`)).toEqual({ note: "Hours redone", date, warnings: [] });
});

test.each([
  ["– Hours redone", "Hours redone"],
  ["- [Hours redone", "Hours redone"],
  ["- Hours redone]", "Hours redone"],
  ["- [Hours redone].", "Hours redone."],
  ["- [whours] now follows [q12]", "[whours] now follows [q12]"],
  ["- [Weights use wt[1]]", "Weights use wt[1]"],
  ["- -9 now means missing", "-9 now means missing"],
  ["- [GHA_2015_LFS_V01_M_V03_A_GLD_ALL.do] - [Hours redone]", "Hours redone"],
  ["- File: [a.do] - Hours redone", "Hours redone"],
  ["- File paths made relative", "File paths made relative"],
  ["- Ages 15–64 “as asked”", "Ages 15–64 “as asked”"],
  ["- [Description of changes]\nHours redone", "Hours redone"],
  ["- Added the\nDate of interview", "Added the Date of interview"],
  ["- Weights of the\n2019-20 round used", "Weights of the 2019-20 round used"],
  ["- N/A", null],
  ["- [...]", null],
])("after the date, %j gives %j", (text, note) => {
  expect(read(`* Date: 2024-02-09 ${text}`).note).toBe(note);
});

test.each([
  ["the later of one day's entries", ["2024-01-05 A", "2024-01-05 B"], "B", []],
  ["the newest of a list written newest first", ["2024-01-05 A", "2023-01-05 B"], "A", ["out-of-order"]],
  ["a last entry with a broken day", ["2024-01-05 A", "Date: 2024-01-D1 B"], "B", []],
  ["not one from an earlier month", ["2024-02-05 A", "Date: 2024-01-D1 B"], "A", ["out-of-order"]],
  ["a last entry with no date at all", ["2024-01-05 A", "Date: [YYYY-MM-DD] - B"], "B", []],
  ["one about an older program, flagged", ["2024-01-05 File: X_v01_M_v02_A_GLD.do - A"], "A", ["stale-note"]],
  ["one that only mentions an older one", ["2024-01-05 Undoes X_V01_M_V02_A"], "Undoes X_V01_M_V02_A", []],
])("the note is %s", (_, lines, note, warnings) => {
  const result = read(...lines);
  expect([result.note, codesOf(result)]).toEqual([note, warnings]);
});

test("a new master without a note is flagged, although its A restarts at 1", () => {
  expect(codesOf(readChangeNote(program(), { master: 2, adaptation: 1 }))).toEqual(["missing-note"]);
});

describe("the block", () => {
  const entry = "* Date: 2024-02-09 - Hours redone";
  test.each([
    ["on one line", `${OPEN} ${entry} ${CLOSE}`],
    ["with CR alone ending lines", program("* Date: 2020-01-01 - Old", entry).replaceAll("\n", "\r")],
    ["closed by a second opening", `/*\n${OPEN}\n${entry}\n${OPEN}\n*/\nclear`],
    ["closed by the comment's end", `/*\n${OPEN}\n${entry} */\nclear`],
    ["opened by the tag before", `/*\n<_Currency_> Cedi </_Currency_>\n${entry}\n${CLOSE}`],
    ["with loosely typed tags", `<_version control>\n${entry}\n<_/Version_Control_>\nclear`],
    ["with rules inside", program("==========", entry, "* ----------")],
  ])("is found %s", (_, text) => {
    expect(readChangeNote(text, third)).toEqual({ note: "Hours redone", date: "2024-02-09", warnings: [] });
  });
});

test("any text gives a note that can be stored and a real date, or neither", () => {
  const piece = fc.oneof(
    fc.constantFrom(OPEN, CLOSE, "\n", "\r", "* Date: ", "2024-02-", "30", "[", "]", " - ", "File:", "\0", "\ud800"),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      const { note, date } = read(pieces.join(""));
      expect(note ?? "none").toMatch(/^[^\p{Cc}\p{Cs}]+$/u);
      expect(date && new Date(date).toISOString().slice(0, 10)).toBe(date);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a program pasted from a web page, with spaces that do not break, has the same note", () => {
  const text = program("* Date: 2024-02-09 - Fixed the wages").replaceAll(" ", "\u00A0");
  expect(readChangeNote(text, third)).toEqual({ note: "Fixed the wages", date: "2024-02-09", warnings: [] });
});

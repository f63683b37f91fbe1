import { readMetadataFile } from "@/lib/features/metadata/metadata-table";
import { readExport } from "@/lib/features/takeover/read-export";
import { xlsxOf } from "@/tests/formats/workbook/files";
import { unzip } from "@/tests/support/zip";
import { times, type Limit } from "./limit";

const HEADER = ["country", "survey", "notes"];
const ROW = ["KEN", "LFS", "x"];
const csv = (...lines) => readMetadataFile("a.csv", Buffer.from(lines.flat().join("\n")));
const xlsx = async (sheet = {}, parts = {}) =>
  readMetadataFile("a.xlsx", await xlsxOf([{ rows: [HEADER, ROW], ...sheet }], parts));
const takeover = (...lines) => readExport("a.csv", Buffer.from(lines.flat().join("\n")));
const blankAt = (column, row) => `<row r="${row}"><c r="${column}${row}" t="str"><v> </v></c></row>`;
const tooLarge = (words) => new RegExp(`${words}.* into a new workbook`);

async function sharingTo(bytes) {
  const parts = unzip(await xlsxOf([{ rows: [HEADER, ROW] }]));
  const own = parts["xl/workbook.xml"].length + parts["xl/_rels/workbook.xml.rels"].length;
  return xlsx({}, { "xl/sharedStrings.xml": "<sst/>".padEnd(bytes - own) });
}

/** The size is only declared, in the central directory, whose last entry is the sheet. */
async function declaring(bytes) {
  const zip = await xlsxOf([{ rows: [HEADER, ROW] }]);
  zip.writeUInt32LE(bytes, zip.lastIndexOf("PK\x01\x02") + 24);
  return readMetadataFile("a.xlsx", zip);
}

/** 624 rows share one text of 32,000 characters, and a last row makes up the rest. */
function holding(characters) {
  const rest = characters - 624 * 32_000 - 625 * "KENLFS".length;
  const rows = [HEADER, ...times(624, () => ROW.with(2, ["s", "<v>0</v>"])), ["THA", "LFS", "x".repeat(rest)]];
  return xlsx({ rows }, { "xl/sharedStrings.xml": `<sst><si><t>${"x".repeat(32_000)}</t></si></sst>` });
}

function withTabs(count) {
  const tabs = '<sheet name="Chart" r:id="none"/>'.repeat(count - 1);
  const book = `<workbook xmlns:r="r"><sheets><sheet name="Surveys" r:id="s0"/>${tabs}</sheets></workbook>`;
  return xlsx({}, { "xl/workbook.xml": book });
}

const cellOf = (column, edge): Limit => ({
  what: `characters of ${column}`,
  edge,
  attempt: (length) => csv(`country,survey,${column}`, `KEN,LFS,${"x".repeat(length)}`),
  says: new RegExp(`the limit is .* Correct ${column}`),
});

export const tableLimits: Limit[] = [
  {
    what: "bytes of a workbook",
    edge: 8_000_000,
    attempt: (bytes) => csv(`${HEADER}\n${`${ROW}${"x".repeat(990)}\n`.repeat(7_999)}`.padEnd(bytes)),
    says: tooLarge("larger than 8.0 MB"),
  },
  {
    what: "bytes of texts and styles",
    edge: 10_000_000,
    attempt: sharingTo,
    says: tooLarge("unpack to more than 10.0 MB"),
  },
  {
    what: "bytes of sheets",
    edge: 200_000_000,
    attempt: declaring,
    onlyPast: true,
    says: tooLarge("unpack to more than 200"),
  },
  {
    what: "parts of a workbook",
    edge: 1_000,
    attempt: (count) => xlsx({}, Object.fromEntries(times(count - 3, (part) => [`${part}.png`, ""]))),
    says: tooLarge("1,000 parts"),
  },
  { what: "sheets", edge: 1_000, attempt: withTabs, says: tooLarge("1,000 sheets") },
  {
    what: "depth of a sheet's XML",
    edge: 100,
    attempt: (depth) => xlsx({ moreRows: "<a>".repeat(depth - 2) + "</a>".repeat(depth - 2) }),
    says: /is damaged.* Open it in Excel/,
  },
  {
    what: "attributes of an element",
    edge: 100,
    attempt: (count) => xlsx({ moreRows: `<a ${times(count, (n) => `a${n}=""`).join(" ")}/>` }),
    says: /is damaged.* Open it in Excel/,
  },
  {
    what: "rows of 200 cells that a workbook spans",
    edge: 10_000,
    attempt: (row) => xlsx({ moreRows: blankAt("GR", row) }),
    says: tooLarge("2,000,000 cells"),
  },
  {
    what: "rows of a sheet",
    edge: 20_000,
    attempt: (row) => xlsx({ moreRows: blankAt("A", row) }),
    says: tooLarge("20,000 rows a sheet"),
  },
  {
    what: "rows of a CSV file",
    edge: 20_000,
    attempt: (rows) => csv(`${HEADER}`, Array(rows - 2).fill(",,"), `${ROW}`),
    says: tooLarge("20,000 rows"),
  },
  {
    what: "row of the header",
    edge: 100,
    attempt: (row) => csv(Array(row - 1).fill("A title"), `${HEADER}`, `${ROW}`),
    says: /no header in the first 100 rows.* Use the heading/,
  },
  {
    what: "columns",
    edge: 200,
    attempt: (count) => csv(`country,survey,${times(count - 2, (n) => `c${n}`)}`),
    says: tooLarge("200 columns"),
  },
  {
    what: "characters of a heading",
    edge: 200,
    attempt: (length) => csv(`country,survey,${"x".repeat(length)}`),
    says: /more than 200 characters\. Give the column another/,
  },
  {
    what: "filled rows",
    edge: 10_000,
    attempt: (rows) =>
      csv(
        `${HEADER}`,
        times(rows, (n) => `KEN,S${n},x`),
      ),
    says: tooLarge("10,000 filled rows"),
  },
  { what: "characters of a table", edge: 20_000_000, attempt: holding, says: tooLarge("20,000,000 characters") },
  {
    what: "characters of a survey's key",
    edge: 60,
    attempt: (length) => csv("country,survey", `KEN,${"X".repeat(length)}`),
    says: /at most 60 characters\. Correct the name/,
  },
  cellOf("survey_extended", 500),
  cellOf("producers_name", 1_000),
  cellOf("github_folder", 200),
  cellOf("notes", 32_767),
  {
    what: "rows of a takeover file",
    edge: 10_000,
    attempt: (rows) => takeover("filename", Array(rows).fill("x")),
    says: /more than 10,000 rows\. Export/,
  },
  {
    what: "characters of a takeover cell",
    edge: 400,
    attempt: (length) => takeover("filename", "x".repeat(length)),
    says: /row 2, filename: It is too long.* Export/,
  },
  {
    what: "number of an adopted release",
    edge: 120,
    attempt: (number) => takeover("filename", `GLD_HARMONIZED_OUO_V${number}`),
    says: /at most 120 can be taken over.* Give the number/,
  },
];

import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import writeXlsxFile from "write-excel-file/universal";
import { CuratorError } from "@/lib/base/errors";
import { predecessorRow } from "@/lib/features/takeover/predecessor-row";
import { readExport } from "@/lib/features/takeover/read-export";
import { readRows } from "./export-file";

const [KEN, CIV] = ["KEN_2016_LFS_V01_M_V01_A_GLD", "CIV_2019_ENE_v01_M_v02_A_GLD"];
const CSV = [
  "filename,version_label,classification,published,stacking,stacked_ouo_table_version,stacked_ouo_published_version",
  `${KEN},Première révision de l’enquête déjà publiée,Official Use,true,1,12,2`,
  `${CIV},null,null,false,0,null,null`,
].join("\n");

const UNSTAMPED = { tableVersion: null, releases: [], releaseTableVersion: null };
const EXPECTED = [
  {
    name: KEN,
    classification: "Official Use",
    published: true,
    stacking: true,
    all: UNSTAMPED,
    ouo: { tableVersion: 12, releases: [2], releaseTableVersion: null },
  },
  { name: CIV, classification: null, published: false, stacking: false, all: UNSTAMPED, ouo: UNSTAMPED },
];

const read = (content, name = "export.csv") => readExport(name, Buffer.from(content));

async function workbook(...sheets) {
  const file = await writeXlsxFile(sheets.map((data, index) => ({ sheet: `Sheet${index + 1}`, data }))).toBlob();
  return Buffer.from(await file.arrayBuffer());
}

test.for([
  ["as Databricks saves it", CSV],
  ["with Excel's TRUE and empty cells", CSV.replace("true", "TRUE").replace("false", "FALSE").replaceAll("null", "")],
  ["with 1 and 0", CSV.replace("true", "1").replace("false", "0")],
  ["with pandas' floats and R's NA", CSV.replace("1,12,2", "1.0,12.0,2.0").replaceAll("null", "NA")],
  [
    "from a French Excel",
    CSV.replaceAll(",", ";").replace("true", "VRAI").replace("false", "FAUX").replace(";12", ";12,0"),
  ],
  ["with a byte-order mark and CRLF", `\uFEFF${CSV.replaceAll("\n", "\r\n")}\r\n`],
  ["in Windows-1252", iconv.encode(CSV, "windows-1252")],
  ["as Unicode text", iconv.encode(CSV.replaceAll(",", "\t"), "utf-16le", { addBOM: true })],
  ["in scientific format", CSV.replace("1,12,2", '1E+00,"1,20E+01",2.00E+00')],
  ["in a Markdown fence", `\`\`\`csv\n${CSV}\n\`\`\`\n`],
  ["under a title", `Export of 3 March; by Ana\n\n${CSV}`],
  ["with other headings", CSV.replace(/.*/, (header) => header.toUpperCase().replaceAll("_", " "))],
  ["with the header repeated", CSV.replace(`\n${CIV}`, `\n\n${CSV.split("\n")[0]}\n${CIV}`)],
  ["naming data files", CSV.replace(KEN, `/Volumes/gld/${KEN}_ALL.dta`).replace(CIV, `${CIV}.DTA`)],
  ["with an error in a column that is not read", CSV.replace(`${CIV},null`, `${CIV},#NAME?`)],
  ["under the column that the predecessor writes", CSV.replace("published_version", "published").replace(/null$/, "0")],
])("reads the file %s", async ([, content]) => {
  expect(await read(content)).toMatchObject(EXPECTED);
});

test("reads a workbook's own booleans and numbers, and refuses one with two exports", async () => {
  const typed = { true: true, false: false, null: null, 0: 0, 1: 1, 2: 2, 12: 12 };
  const sheet = CSV.split("\n").map((line) => line.split(",").map((cell) => (cell in typed ? typed[cell] : cell)));
  expect(await read(await workbook([["Notes"]], sheet), "export.xlsx")).toMatchObject(EXPECTED);
  await expect(read(await workbook(sheet, sheet), "export.xlsx")).rejects.toThrow(/both "Sheet1" and "Sheet2"/);
});

test("a space between thousands has one reading", async () => {
  expect(await read(CSV.replace(",12,", ",1\u202F200,"))).toMatchObject([{ ouo: { tableVersion: 1200 } }, {}]);
});

test("only filename is required", async () => {
  const nothing = { table: null, classification: null, published: null, stacking: null };
  expect(await read(`filename\n${KEN}`)).toEqual([{ row: 2, name: KEN, ...nothing, all: UNSTAMPED, ouo: UNSTAMPED }]);
});

test("a stack's own row names a release, unless it was not published", async () => {
  const rows = await readRows([
    { filename: "GLD_HARMONIZED_ALL_V3" },
    { filename: "GLD_HARMONIZED_ALL_V4", published: false },
    { filename: "gld_harmonized_all", stacked_all_published_version: 2 },
    { table_name: "gld_harmonized_ouo", stacked_ouo_published_version: 5 },
  ]);
  expect(rows.map(({ name, all, ouo }) => [name, all.releases, ouo.releases])).toEqual([
    ["GLD_HARMONIZED_ALL_V3", [3], []],
    ["GLD_HARMONIZED_ALL_V4", [], []],
    ["gld_harmonized_all", [2], []],
    ["gld_harmonized_ouo", [], [5]],
  ]);
});

test.for(
  [
    [CSV.replace("true", "maybe"), 'row 2, published: "maybe" is not true or false'],
    [CSV.replace("false", "2"), 'row 3, published: "2" is not true or false'],
    [CSV.replace(",12,", ",1.000,"), 'row 2, stacked_ouo_table_version: "1.000" is not a whole number'],
    [CSV.replace("12,2", "12,2.5"), 'row 2, stacked_ouo_published_version: "2.5" is not a whole number'],
    [CSV.replace(",12,", ',"1,00E+03",'), '"1,00E+03" is not a whole number'],
    [CSV.replace("true", "#N/A"), "row 2, published: It shows the error #N/A"],
    [CSV.replace(CIV, ""), "row 3, filename: It is empty"],
    [CSV.replace("Première", "First, "), "row 2 has more cells than the header"],
    [CSV.replace("stacking", "Published"), "columns D and E are both named published"],
    [CSV.replace("filename", "name"), 'no column named "filename"'],
    ["filename\n", "no rows below its header"],
    ["x".repeat(8_000_001), "larger than 8.0 MB"],
  ].map(([content, message]) => [message, content]),
)("refuses, saying: %s", async ([message, content]) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("whatever a cell holds, the file is refused with a reason or gives rows that the command takes", async () => {
  const cell = fc.oneof(fc.string({ unit: "binary", maxLength: 6 }), fc.integer().map(String), fc.constant(KEN));
  const property = fc.asyncProperty(fc.nat(6), cell, async (column, value) => {
    const [header, first] = CSV.split("\n");
    const outcome = await read(`${header}\n${first.split(",").with(column, value)}`).catch((error) => error);
    if (Array.isArray(outcome)) expect(predecessorRow.array().parse(outcome)).toEqual(outcome);
    else expect(outcome).toBeInstanceOf(CuratorError);
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { contentOf, read, xlsxOf, zipOf } from "./files";

const TITLE = "Enquête nationale sur l’emploi, deuxième série";
const HEADER = ["country", "survey", "survey_extended", "Notes"];
const ENE = ["MAR", "ENE", TITLE, ""];
const LFS = ["MAR", "LFS", "", "a; b"];
const ROWS = [HEADER, ENE, LFS];
const CLEAN = {
  columns: ["survey_extended", "Notes"],
  rows: [ENE, LFS].map(([country, survey, survey_extended, Notes]) => ({
    country,
    survey,
    cells: { survey_extended, Notes },
  })),
};

const csvOf = (rows, delimiter = ",", end = "\n") =>
  rows
    .map(
      (row) =>
        row.map((cell) => (cell.includes(delimiter.trim() || delimiter) ? `"${cell}"` : cell)).join(delimiter) + end,
    )
    .join("");
const formats = [
  ["a.csv", csvOf, ""],
  ["a.xlsx", (rows) => xlsxOf([{ rows }]), 'sheet "Surveys", '],
];
const refused = (code, words) => ({ code: `WORKBOOK_${code}`, message: expect.stringContaining(words) });

describe.each(formats)("%s", (fileName, fileOf, sheet) => {
  test.each([
    ["a clean file", ROWS],
    ["a title above the header", [["Survey metadata; by country, survey"], [], ["country"], ...ROWS]],
    [
      "other case and spaces",
      [[" Country", "SURVEY\u00A0", "Survey Extended", " Notes "], [" mar\u200B", "ene ", TITLE], LFS],
    ],
    ["keys in another order", ROWS.map(([country, survey, ...rest]) => [...rest, survey, country])],
    ["empty rows and columns", [HEADER, [], ENE, [" ", ""], LFS, []].map((row) => ["", ...row, ""])],
    ["rows numbered by R", ROWS.map((row, number) => [number ? `${number}` : "", ...row])],
    ["a repeated header and row", [HEADER, ENE, HEADER, LFS, ENE]],
    ["a row for each quarter", [HEADER, ENE, LFS.with(1, "LFS-Q1"), LFS.with(1, "lfs_q2")]],
  ])("%s reads as the clean one", async (_, rows) => {
    expect(await contentOf(fileName, await fileOf(rows))).toEqual(CLEAN);
  });

  test("the grid's titles name the known columns", async () => {
    const titles = ["Survey title", "PRODUCER", "Geographic coverage", "Access conditions", "Github folder"];
    const { columns } = await read(fileName, await fileOf([["Country", "Survey", ...titles]]));
    expect(columns).toEqual([
      "survey_extended",
      "producers_name",
      "geog_coverage",
      "data_access_note",
      "github_folder",
    ]);
  });

  test("a row knows where it stands", async () => {
    const { rows } = await read(fileName, await fileOf([["Title"], HEADER, [], ENE]));
    expect(rows).toMatchObject([{ where: `${sheet}row 4` }]);
  });

  test("a column may be named like a property of every object", async () => {
    const { rows } = await read(
      fileName,
      await fileOf([
        ["country", "survey", "__proto__", "constructor"],
        ["THA", "LFS", "x"],
      ]),
    );
    expect(Object.entries(rows[0].cells)).toEqual([
      ["__proto__", "x"],
      ["constructor", ""],
    ]);
  });

  test.each([
    ["HEADER", 'row 2: the header lacks "survey"', [["Title"], HEADER.with(1, "name"), ENE]],
    ["HEADER", 'row 1, column E: Column C also has the heading "survey_extended"', [[...HEADER, "Survey extended"]]],
    ["HEADER", 'row 1, column E: Column D also has the heading "notes"', [[...HEADER, "notes"]]],
    ["COUNTRY", 'row 3, column A: "Morocco" is not', [HEADER, ENE, LFS.with(0, "Morocco")]],
    ["COUNTRY", "row 3, column A: The country is missing", [HEADER, ENE, LFS.with(0, "")]],
    ["SURVEY", "row 2, column B: The survey's name is missing", [HEADER, ["MAR"]]],
    ["CELL", 'row 2, column E: "stray" is in a column with no heading', [HEADER, [...ENE, "stray"]]],
    ["CELL", "row 2, column C: It has 501 characters", [HEADER, ENE.with(2, "x".repeat(501))]],
    ["CONFLICT", `row 4: Notes of MAR LFS is empty, but in ${sheet}row 3 it is "a; b"`, [...ROWS, ["mar", "LFS-Q2"]]],
  ])("%s is refused at %s", async (code, words, rows) => {
    await expect(read(fileName, await fileOf(rows))).rejects.toMatchObject(
      refused(code, `${fileName}, ${sheet}${words}`),
    );
  });
});

describe("a CSV file", () => {
  test.each([
    ["semicolons", csvOf(ROWS, ";", "\r\n")],
    ["a sep line", `sep=;\r\n${csvOf(ROWS, ";")}`],
    ["tabs", csvOf(ROWS, "\t")],
    ["spaces around commas", csvOf(ROWS, " , ")],
    [
      "every cell quoted",
      csvOf(
        ROWS.map((row) => row.map((cell) => `"${cell}"`)),
        "|",
      ),
    ],
    ["mixed line ends", csvOf([HEADER], ",", "\r") + csvOf([ENE], ",", "\r\n") + csvOf([LFS], ",", "")],
    ["a byte-order mark", `\uFEFF${csvOf(ROWS)}`],
    ["Windows-1252", iconv.encode(csvOf(ROWS, ";"), "windows-1252")],
    ["UTF-16", iconv.encode(csvOf(ROWS, "\t"), "utf-16")],
    ["decomposed accents", csvOf(ROWS).normalize("NFD")],
  ])("with %s reads as the clean one", async (_, content) => {
    expect(await contentOf("A.CSV", content)).toEqual(CLEAN);
  });

  test.each([
    ["UNREADABLE", "row 3: a quotation mark", `${csvOf([HEADER, ENE])}THA,LFS,"Open\nVNM,LFS,\n`],
    ["CELL", "row 2, column C: It shows the error #N/A", csvOf([HEADER, ENE.with(2, "#N/A")])],
    ["CELL", "It shows the error #N/D", csvOf([HEADER, ENE.with(2, "#N/D")])],
    ["CELL", "It shows the error #¿NOMBRE?", csvOf([HEADER, ENE.with(2, "#¿NOMBRE?")])],
    ["CELL", "control character", csvOf([HEADER, ENE.with(2, "\x1b$B6&M-\x1b(B")])],
    ["HEADER", "no header", "a,b\n"],
  ])("is refused with %s, %s", async (code, words, content) => {
    await expect(read("a.csv", content)).rejects.toMatchObject(refused(code, words));
  });

  test.each([
    ["utf-8", `${"The whole of the country and all of the regions of the ".repeat(5)}Côte`],
    ["windows-1252", "São Tomé"],
    ["windows-1254", "Türkiye İstatistik Kurumu, Hanehalkı İşgücü Anketi"],
    ["windows-1256", "الجهاز المركزي للتعبئة العامة والإحصاء"],
  ])("in %s keeps its letters", async (encoding, Notes) => {
    const { rows } = await read("a.csv", iconv.encode(`country;survey;Notes\r\nMAR;ENE;${Notes}`, encoding));
    expect(rows).toMatchObject([{ cells: { Notes } }]);
  });
});

describe("a workbook", () => {
  const withTitle = (cell) => ({ rows: [HEADER, ENE.with(2, cell), LFS] });
  const notes = {
    name: "Notes",
    rows: [
      ["country", "Its code"],
      ["survey", ["e", "<v>#REF!</v>"]],
    ],
  };
  const unplaced = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  const unplacedRow = (cells) => `<row>${cells.map(unplaced).join("")}</row>`;
  const richText = `<is><r><rPr><b/></rPr><t>${TITLE.slice(0, 3)}</t></r><r><t>${TITLE.slice(3)}</t></r></is>`;

  test.each([
    ["a notes sheet first", [notes, { rows: ROWS }]],
    [
      "a change log",
      [
        {
          name: "Log",
          rows: [
            ["country", "survey", "change"],
            ["MAR", "ENE", "New"],
          ],
        },
        { rows: ROWS },
      ],
    ],
    ["a hidden old copy", [{ ...withTitle("Old"), name: "Old", state: "hidden" }, { rows: ROWS }]],
    ["its rows on two sheets", [{ rows: [HEADER, ENE] }, { name: "More", rows: [HEADER, LFS] }]],
    ["a formula", [withTitle(["str", `<f>Z1</f><v>${TITLE}</v>`])]],
    ["a formula that gives nothing", [{ rows: [HEADER, ENE.with(3, ["str", '<f>""</f><v></v>']), LFS] }]],
    ["rich text", [withTitle(["inlineStr", richText])]],
    [
      "a merged title and country",
      [{ rows: [["Title"], HEADER, ENE, LFS.with(0, "")], merges: ["A1:XFD1", "A3:A1048576"] }],
    ],
    [
      "emoji, then empty rows past Excel's last",
      [{ rows: [["📋📋"], ...ROWS], moreRows: '<row/><row r="4000000000"/>' }],
    ],
    ["a header two rows high", [{ rows: [HEADER, [], ENE, LFS], merges: ["A1:A2", "B1:B2", "C1:C2", "D1:D2"] }]],
    ["cells and rows that do not say where they are", [{ rows: [], moreRows: ROWS.map(unplacedRow).join("") }]],
    [
      "only some cells that say where they are",
      [
        {
          rows: [HEADER, ENE],
          moreRows: `<row r="7">${unplaced("MAR")}${unplaced("LFS")}<c r="C7"/>${unplaced("a; b")}</row>`,
        },
      ],
    ],
    ["11 MB of formatted rows", [{ rows: ROWS, moreRows: `<row ht="${"1".repeat(1_100)}"/>`.repeat(10_000) }]],
    [
      "a formula filled down that gives nothing",
      [{ rows: ROWS, moreRows: '<row r="50000"><c r="D50000" t="str"><f>""</f><v/></c></row>' }],
    ],
    ["a guide to pronunciation", [withTitle(["inlineStr", `<is><t>${TITLE}</t><rPh><t>ヨミ</t></rPh></is>`])]],
    ["a CDATA section", [withTitle(["inlineStr", `<is>\n  <t><![CDATA[${TITLE}]]></t>\n</is>`])]],
    ["formatting in its last cell", [{ rows: ROWS, moreRows: '<row r="1048576"><c r="XFD1048576" s="0"/></row>' }]],
  ])("with %s reads as the clean one", async (_, sheets) => {
    expect(await contentOf("a.xlsx", await xlsxOf(sheets))).toEqual(CLEAN);
  });

  test.each([
    ["CELL", "row 2, column C: It shows the error #REF!", [withTitle(["e", "<f>Z1</f><v>#REF!</v>"])]],
    ["CELL", "row 2, column C: It holds a formula whose result", [withTitle(["n", "<f>Z1</f><v/>"])]],
    ["CELL", "row 2, column D: It is merged", [{ rows: ROWS, merges: ["C2:D2"] }]],
    ["CONFLICT", 'sheet "Old", row 2: survey_extended', [{ rows: ROWS }, { ...withTitle("Old"), name: "Old" }]],
    ["CONFLICT", "different columns", [{ rows: ROWS }, { name: "Old", rows: [HEADER.slice(0, 3)] }]],
    [
      "HEADER",
      "visible sheet",
      [
        { name: "Empty", rows: [] },
        { rows: ROWS, state: "veryHidden" },
      ],
    ],
    ["UNREADABLE", "damaged", [{ rows: ROWS, moreRows: "<row" }]],
    ["UNREADABLE", "damaged", [withTitle(["s", "<v>7</v>"])]],
  ])("is refused with %s, %s", async (code, words, sheets) => {
    await expect(read("a.xlsx", await xlsxOf(sheets))).rejects.toMatchObject(refused(code, words));
  });

  const withBook = (settings, cell) =>
    xlsxOf([{ rows: [HEADER, LFS.with(3, cell)] }], {
      "xl/workbook.xml": `<workbook xmlns:r="r">${settings}<sheets><sheet name="A" r:id="s0"/></sheets></workbook>`,
      "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    });
  const dated = (serial) => ['n" s="1', `<v>${serial}</v>`];

  test.each([
    ["2024-02-01", "", dated(45323)],
    ["2024-02-01", '<workbookPr date1904="1"/>', dated(43861)],
    ["2024-02-01", '<workbookPr date1904="true"/>', dated(43861)],
    ["10:30:00", "", dated(0.4375)],
    ["2024-02-01 10:30:00", "", ["d", "<v>2024-02-01T10:30:00.000</v>"]],
    ["0", "", ["n", "<f>1-1</f><v>0</v>"]],
  ])("shows %s with the settings %j", async (Notes, settings, cell) => {
    expect((await read("a.xlsx", await withBook(settings, cell))).rows).toMatchObject([{ cells: { Notes } }]);
  });

  test.each([
    ["2024-02-01", "dd/mm/yyyy;@"],
    ["2024-02-01", "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy"],
    ["45323", "General"],
    ["45323", "[Red]#,##0 &quot;days&quot;"],
    ["45323", "0\\ \\h_m"],
  ])("shows %s under the format %s", async (Notes, code) => {
    const styles =
      `<numFmts><numFmt numFmtId="164" formatCode="${code}"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
      '<cellXfs><xf/><xf numFmtId="164"/></cellXfs><dxfs><dxf><numFmt numFmtId="164" formatCode="0"/></dxf></dxfs>';
    const file = await xlsxOf([{ rows: [HEADER, LFS.with(3, dated(45323))] }], {
      "xl/styles.xml": `<styleSheet>${styles}</styleSheet>`,
    });
    expect((await read("a.xlsx", file)).rows).toMatchObject([{ cells: { Notes } }]);
  });

  test("from a program that cannot calculate is refused at its formula", async () => {
    const file = await withBook('<calcPr fullCalcOnLoad="1"/>', ["n", "<f>A2</f><v>0</v>"]);
    await expect(read("a.xlsx", file)).rejects.toMatchObject(refused("CELL", "result was never saved"));
  });

  test("is read under any name", async () => {
    expect(await contentOf("renamed.csv", await xlsxOf([{ rows: ROWS }]))).toEqual(CLEAN);
  });
});

describe("a file that is damaged or of another kind", () => {
  const bomb = () => xlsxOf([{ rows: ROWS }], { "xl/sharedStrings.xml": " ".repeat(11_000_000) });
  async function bombThatLies() {
    const zip = await bomb();
    // The unpacked size of the last entry in the central directory.
    zip.writeUInt32LE(100, zip.lastIndexOf("PK\x01\x02") + 24);
    return zip;
  }

  test.each([
    ["a.xlsx", "UNREADABLE", "damaged", bombThatLies],
    ["~$a.xlsx", "UNREADABLE", "the lock that Excel keeps", () => "\x03Ana".padEnd(165)],
    ["a.xlsx", "UNREADABLE", "encrypted, or in the old .xls", () => Buffer.from("d0cf11e0a1b11ae1", "hex")],
    ["a.xlsx", "UNREADABLE", "damaged", async () => (await xlsxOf([{ rows: ROWS }])).subarray(0, 300)],
    ["a.ods", "UNREADABLE", "not an .xlsx", () => zipOf({ "content.xml": "<document/>" })],
    ["a.xlsx", "UNREADABLE", "is empty", () => ""],
    ["a.csv", "HEADER", "column XFD", () => `country,survey${",".repeat(100_000)}`],
    ["a.pdf", "UNREADABLE", "neither", () => "%PDF-1.7"],
  ])("%s is refused with %s, %s", async (fileName, code, words, make) => {
    await expect(read(fileName, await make())).rejects.toMatchObject(refused(code, words));
  });
});

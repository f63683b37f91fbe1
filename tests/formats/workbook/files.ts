import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { workbookRules } from "@/lib/features/metadata/metadata-table";
import { readWorkbook } from "@/lib/formats/workbook/read-workbook";

export const read = (fileName, content) => readWorkbook(fileName, Buffer.from(content), workbookRules());

/** What a file says, wherever in the file it says it. */
export async function contentOf(fileName, content) {
  const { columns, rows } = await read(fileName, content);
  return { columns, rows: rows.map(({ country, survey, cells }) => ({ country, survey, cells })) };
}

export function zipOf(parts) {
  const zip = new ZipFile();
  // Each compressor takes a quarter of a megabyte, and all of them run at once.
  for (const [path, content] of Object.entries(parts))
    zip.addBuffer(Buffer.from(content), path, { compress: content.length > 0 });
  zip.end();
  return buffer(zip.outputStream);
}

/** A cell is text, or `[type, xml]` for what only a spreadsheet program writes. */
function rowXml(cells, row) {
  const xml = cells.map((cell, column) => {
    const [type, content] = typeof cell === "string" ? ["inlineStr", `<is><t>${cell}</t></is>`] : cell;
    return cell === "" ? "" : `<c r="${String.fromCharCode(65 + column)}${row + 1}" t="${type}">${content}</c>`;
  });
  return `<row r="${row + 1}">${xml.join("")}</row>`;
}

const RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** An .xlsx written by hand, so that it can hold what no library would write. */
export function xlsxOf(sheets, parts = {}) {
  const each = (xml) => sheets.map(xml).join("");
  const sheetXml = ({ rows, moreRows = "", merges = [] }) =>
    `<worksheet><dimension ref="A1:XFD1048576"/><sheetData>${rows.map(rowXml).join("")}${moreRows}</sheetData>` +
    `<mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells></worksheet>`;
  const tabs = each(
    ({ name = "Surveys", state = "visible" }, id) => `<sheet name="${name}" state="${state}" r:id="s${id}"/>`,
  );
  const targets = each(
    (_, id) => `<Relationship Id="s${id}" Type="${RELATION}/worksheet" Target="worksheets/${id}.xml"/>`,
  );
  return zipOf({
    "xl/workbook.xml": `<workbook xmlns:r="${RELATION}"><sheets>${tabs}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${targets}</Relationships>`,
    ...Object.fromEntries(sheets.map((sheet, id) => [`xl/worksheets/${id}.xml`, sheetXml(sheet)])),
    ...parts,
  });
}

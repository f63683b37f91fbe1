import { refusal, type CuratorError } from "@/lib/base/errors";

// The team's workbook has about a hundred rows, so these stop only a wrong or a hostile file.
/** A column that is formatted cell by cell down to the last row takes 5.4 MB. An upload can take little more than this. */
export const MAX_WORKBOOK_BYTES = 8_000_000;
/** Unpacked: the texts and styles that sheets share, which are kept in memory. */
export const MAX_SHARED_BYTES = 10_000_000;
/** Unpacked: the visible sheets. One that is formatted down to its last row takes up to 150 MB. */
export const MAX_SHEET_BYTES = 200_000_000;
export const MAX_PARTS = 1_000;
/** Of nested elements, and of one element's attributes. Excel writes a dozen or two, and the parser keeps them all. */
export const MAX_XML_DEPTH = 100;
export const MAX_XML_ATTRIBUTES = 100;
/** From A1 to the last value of each sheet, empty cells included, since the reader makes room for them all. */
export const MAX_SPANNED_CELLS = 2_000_000;
/** Empty ones included. */
export const MAX_SHEET_ROWS = 20_000;
export const MAX_HEADER_ROW = 100;
export const MAX_HEADING_LENGTH = 200;
export const MAX_COLUMNS = 200;
export const MAX_ROWS = 10_000;
/** A workbook stores a repeated text once, so its size does not bound this. */
export const MAX_CHARACTERS = 20_000_000;

export const tooLarge = (message: string): CuratorError =>
  refusal("WORKBOOK_TOO_LARGE", message, "Copy only the survey metadata into a new workbook, and import that.");

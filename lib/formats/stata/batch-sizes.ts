/** Codes are 16 bits. */
const MAX_GROUP_ROWS = 65_280;
/** Of the file. If no cell repeats, a group is in memory about three times over: coded, encoded and compressed. */
const MAX_GROUP_BYTES = 40 << 20;
/** Each also costs a code and hash slots, however narrow it is. */
const MAX_GROUP_CELLS = 12_000_000;
/** A block is scanned once for each variable, so it should stay in the processor's cache. */
const BLOCK_BYTES = 256 << 10;
/** With fewer, moving from one variable's tables to the next costs more than the cells, even out of the cache. */
const MIN_BLOCK_ROWS = 128;

/** How many rows make a row group, and how many of them are read at a time. Wide files get fewer. */
export function batchSizes(
  rows: number,
  rowWidth: number,
  variables: number,
): { groupRows: number; blockRows: number } {
  const most = Math.min(rows, MAX_GROUP_ROWS, MAX_GROUP_BYTES / rowWidth, MAX_GROUP_CELLS / variables);
  const groupRows = Math.max(1, Math.floor(most));
  return { groupRows, blockRows: Math.min(groupRows, Math.max(MIN_BLOCK_ROWS, Math.floor(BLOCK_BYTES / rowWidth))) };
}

/** The rows of a column that are not NULL. Valid until the next call. */
export type FilledRows = {
  /** For each of them, the number that its entry was given. */
  values: Uint16Array;
  /** A bit for each row of the column, set for these. */
  bitmap: Uint8Array;
};

/**
 * `filled` lists the entries that are not NULL; a row gets its entry's index in that list, or else the entry itself.
 *
 * The arrays are constants of a closure because V8 then compiles their addresses into the loop, which makes it twice
 * as fast. At the top of the module they would not do: the bundler turns those into variables.
 */
export const dropNulls = (() => {
  const MAX_ROWS = 1 << 16;
  const codes = new Uint16Array(MAX_ROWS);
  const valueOfEntry = new Int32Array(MAX_ROWS);
  const values = new Uint16Array(MAX_ROWS);
  const bitmap = new Uint8Array(MAX_ROWS / 8);

  // Who answers a question is close to random, so there is no branch on it: each row is stored, and may not count.
  const gather = (rows: number): number => {
    let count = 0;
    let flags = 0;
    for (let row = 0; row < rows; row++) {
      const value = valueOfEntry[codes[row]!]!;
      const isFilled = ~value >>> 31;
      values[count] = value;
      count += isFilled;
      flags = (flags >>> 1) | (isFilled << 7);
      bitmap[row >>> 3] = flags;
    }
    if (rows % 8 !== 0) bitmap[rows >>> 3] = flags >>> (8 - (rows % 8));
    return count;
  };

  return (rowCodes: Uint16Array, entries: number, filled: Uint16Array, as: "index" | "entry"): FilledRows => {
    const bits = bitmap.subarray(0, (rowCodes.length + 7) >>> 3);
    // Without NULLs, codes, entries and indices are the same numbers.
    if (filled.length === entries) return { values: rowCodes, bitmap: bits.fill(0xff) };
    valueOfEntry.fill(-1, 0, entries);
    for (let index = 0; index < filled.length; index++) {
      valueOfEntry[filled[index]!] = as === "index" ? index : filled[index]!;
    }
    codes.set(rowCodes);
    return { values: values.subarray(0, gather(rowCodes.length)), bitmap: bits };
  };
})();

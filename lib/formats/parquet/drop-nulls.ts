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

  /** Who answers a question is close to random, so there is no branch on it: each row is stored, and may not count. */
  const keep = (row: number, count: number): number => {
    const value = valueOfEntry[codes[row]!]!;
    values[count] = value;
    return ~value >>> 31;
  };

  const gather = (rows: number): number => {
    let count = 0;
    let row = 0;
    for (; row + 8 <= rows; row += 8) {
      const a = keep(row, count);
      const b = keep(row + 1, (count += a));
      const c = keep(row + 2, (count += b));
      const d = keep(row + 3, (count += c));
      const e = keep(row + 4, (count += d));
      const f = keep(row + 5, (count += e));
      const g = keep(row + 6, (count += f));
      const h = keep(row + 7, (count += g));
      count += h;
      bitmap[row >>> 3] = a | (b << 1) | (c << 2) | (d << 3) | (e << 4) | (f << 5) | (g << 6) | (h << 7);
    }
    for (let flags = 0; row < rows; row++) {
      const isFilled = keep(row, count);
      count += isFilled;
      bitmap[row >>> 3] = flags |= isFilled << (row & 7);
    }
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

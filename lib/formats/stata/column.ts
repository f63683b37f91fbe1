import type { NumberType } from "./format";

// One variable over one row group: a list of entries, and for each row the number of its entry.
// This is the shape that the Parquet encoder takes, so a value that repeats is decoded, checked and cast only once.

/** A missing value is NaN. */
export type NumberColumn = { type: NumberType; codes: Uint16Array; numbers: Float64Array };

/** Entry `i` is the `lengths[i]` bytes from `starts[i]`. */
export type TextColumn = { type: "string"; codes: Uint16Array; bytes: Buffer; starts: Int32Array; lengths: Int32Array };

export type StataColumn = NumberColumn | TextColumn;

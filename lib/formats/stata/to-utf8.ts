import { isAscii, isUtf8 } from "node:buffer";
import type { TextColumn } from "./column";
import { repairText, type TextFault } from "./text";

/** Rewrites the entries that are not UTF-8, and adds the rows that hold them to `faults`. */
export function toUtf8(column: TextColumn, faults: Record<TextFault, number>): TextColumn {
  const { bytes, starts, lengths, codes } = column;
  // Nearly all survey text is ASCII, which one native call proves for the whole group.
  if (isAscii(bytes)) return column;

  const pieces = [bytes];
  const faultOf = new Array<TextFault | undefined>(starts.length);
  for (let entry = 0, end = bytes.length; entry < starts.length; entry++) {
    const text = bytes.subarray(starts[entry], starts[entry]! + lengths[entry]!);
    if (isUtf8(text)) continue;
    const repaired = repairText(text);
    const recoded = Buffer.from(repaired.text);
    pieces.push(recoded);
    faultOf[entry] = repaired.fault;
    starts[entry] = end;
    lengths[entry] = recoded.length;
    end += recoded.length;
  }
  if (pieces.length === 1) return column;
  for (const code of codes) {
    const fault = faultOf[code];
    if (fault) faults[fault]++;
  }
  return { ...column, bytes: Buffer.concat(pieces) };
}

const DIGITS = 1 << 16;

/** The places of positive doubles, from the lowest value up. They sort as their bits do, so a radix sort will do. */
export function orderOf(values: Float64Array): Int32Array {
  const digits = new Uint16Array(values.buffer, values.byteOffset, 4 * values.length);
  let [order, next] = [places(values.length), new Int32Array(values.length)];
  for (let digit = 0; digit < 4; digit++) {
    const each = digits.subarray(digit);
    deal(order, each, runningTotals(countsOf(each)), next);
    [order, next] = [next, order];
  }
  return order;
}

// Every fourth of `digits` is a value's.

function places(size: number): Int32Array<ArrayBuffer> {
  const order = new Int32Array(size);
  for (let i = 0; i < size; i++) order[i] = i;
  return order;
}

function countsOf(digits: Uint16Array): Int32Array {
  const counts = new Int32Array(DIGITS + 1);
  for (let i = 0; i < digits.length; i += 4) counts[digits[i]! + 1]!++;
  return counts;
}

function runningTotals(counts: Int32Array): Int32Array {
  for (let digit = 1; digit < DIGITS; digit++) counts[digit]! += counts[digit - 1]!;
  return counts;
}

function deal(order: Int32Array, digits: Uint16Array, starts: Int32Array, sorted: Int32Array): void {
  for (let i = 0; i < order.length; i++) sorted[starts[digits[4 * order[i]!]!]!++] = order[i]!;
}

/** `null` stands for a value that is not there. */
export type RecordChange = { path: string; before: string | null; after: string | null };

/** The values that differ, in the newer record's order and then those it lost. Neither needs today's shape. */
export function recordChanges(before: unknown, after: unknown): RecordChange[] {
  const [older, newer] = [new Map(valuesOf(before, "")), new Map(valuesOf(after, ""))];
  return [...new Set([...newer.keys(), ...older.keys()])]
    .map((path) => ({ path, before: older.get(path) ?? null, after: newer.get(path) ?? null }))
    .filter((change) => change.before !== change.after);
}

function valuesOf(node: unknown, path: string): [path: string, value: string][] {
  if (node === null || node === undefined) return [];
  if (Array.isArray(node)) return node.flatMap((item, index) => valuesOf(item, `${path}[${index}]`));
  if (typeof node !== "object") return [[path, String(node)]];
  return Object.entries(node).flatMap(([key, child]) => valuesOf(child, path ? `${path}.${key}` : key));
}

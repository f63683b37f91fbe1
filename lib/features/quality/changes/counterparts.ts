import { groupBy } from "@/lib/base/collections";

/** The earlier variable of each later one: of the same name, or failing that of the same name in another case. */
export function counterparts<Variable extends { name: string }>(
  before: readonly Variable[],
  after: readonly Variable[],
): Map<Variable, Variable> {
  const pairs = new Map<Variable, Variable>();
  for (const keyOf of [(name: string) => name, (name: string) => name.toLowerCase()]) {
    const taken = new Set(pairs.values());
    const free = groupBy(
      before.filter((variable) => !taken.has(variable)),
      ({ name }) => keyOf(name),
    );
    for (const variable of after) {
      const match = pairs.has(variable) ? undefined : free.get(keyOf(variable.name))?.shift();
      if (match) pairs.set(variable, match);
    }
  }
  return pairs;
}

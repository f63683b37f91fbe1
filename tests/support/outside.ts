import { existsSync } from "node:fs";
import { describe, test } from "vitest";
import { python, shared } from "./locations";

export { python, shared };

const locations = { shared: shared(), peers: python };

/** A suite that needs outside files or peers: skipped visibly without them, and failed under CI. */
export function describeWith(needs: (keyof typeof locations)[], title: string, suite: () => void) {
  const absent = needs.map((need) => locations[need]).filter((path) => !existsSync(path));
  if (absent.length === 0) return void describe(title, suite);
  test.skipIf(!process.env.CI)(`${title} (needs ${absent.join(" and ")})`, () => {
    throw new Error(`Not found: ${absent.join(", ")}`);
  });
}

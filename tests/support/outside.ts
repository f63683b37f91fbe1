import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { describe, test } from "vitest";

const root = resolve(import.meta.dirname, "../..");
const sharedDir = resolve(root, process.env.GLD_SHARED_DIR ?? "../shared");

/** A path among the public test files and peer scripts, which are kept outside the project. */
export const shared = (...parts: string[]) => resolve(sharedDir, ...parts);

/** A Python with pandas and delta-rs, the independent readers. */
export const python = resolve(root, process.env.GLD_PEERS_DIR ?? ".peers", "bin/python");

const locations = { shared: sharedDir, peers: python };

/** A suite that needs outside files or peers: skipped visibly without them, and failed under CI. */
export function describeWith(needs: (keyof typeof locations)[], title: string, suite: () => void) {
  const absent = needs.map((need) => locations[need]).filter((path) => !existsSync(path));
  if (absent.length === 0) return void describe(title, suite);
  test.skipIf(!process.env.CI)(`${title} (needs ${absent.join(" and ")})`, () => {
    throw new Error(`Not found: ${absent.join(", ")}`);
  });
}

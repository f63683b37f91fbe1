import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const files = readdirSync(join(import.meta.dirname, "tests"), { recursive: true })
  .filter((path) => path.endsWith(".test.ts"))
  .map((path) => `tests/${path.replaceAll("\\", "/")}`);
const hasDatabase = (path) => readFileSync(join(import.meta.dirname, path), "utf8").includes('/support/database"');

const project = (test) => ({
  resolve: { alias: { "@": import.meta.dirname } },
  test: { testTimeout: 120_000, hookTimeout: 120_000, restoreMocks: true, ...test },
});

export default defineConfig({
  test: {
    globalSetup: "tests/support/global-setup.ts",
    // On two cores the default is one, and these tests spend much of their time waiting for the disk.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    silent: "passed-only",
    projects: [
      // These share a process, since loading and warming PGlite, Prisma and the threads takes longer than most files do.
      project({ name: "database", include: files.filter(hasDatabase), isolate: false }),
      project({ name: "plain", include: files.filter((path) => !hasDatabase(path)) }),
    ],
  },
});

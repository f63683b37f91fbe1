import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: "tests/support/global-setup.ts",
    // On two cores the default is one, and these tests spend much of their time waiting for the disk.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Each file starts PGlite afresh, and optimizing it would take longer than the tests gain.
    execArgv: ["--wasm-tiering-budget=200000000"],
    silent: "passed-only",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const files = readdirSync(join(import.meta.dirname, "tests"), { recursive: true })
  .filter((path) => path.endsWith(".test.ts"))
  .map((path) => `tests/${path.replaceAll("\\", "/")}`);

/** These belong to `npm run test:system`, and all others to `npm test`. */
const isSystem = (path) => path.startsWith("tests/system/") || path.endsWith(".system.test.ts");
/** One that counts SQL statements would also count those of runs that other files have left hanging. */
const needsOwnProcess = (path) =>
  /vi\.mock\(|pg\.Client\.prototype/.test(readFileSync(join(import.meta.dirname, path), "utf8"));

/** The lake flushes every file that it writes, which takes no time in a folder that is in memory. */
function scratchInMemory() {
  try {
    const { bavail, bsize } = statfsSync("/dev/shm");
    return bavail * bsize > 2 ** 31 ? { TMPDIR: "/dev/shm" } : {};
  } catch {
    return {};
  }
}

const resolve = { alias: { "@": import.meta.dirname } };

const project = (test) => ({
  resolve,
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    restoreMocks: true,
    unstubEnvs: true,
    // By default V8 optimizes far more of PGlite than pays back, and collects garbage too often.
    execArgv: ["--wasm-tiering-budget=30000000", "--max-semi-space-size=64"],
    ...test,
  },
});

/** Files share a process, since loading PGlite, Prisma and the threads takes longer than most of them run. */
const projects = (name, paths, env) => [
  project({ name, env, include: paths.filter((path) => !needsOwnProcess(path)), isolate: false }),
  project({ name: `${name}-isolated`, env, include: paths.filter(needsOwnProcess) }),
];

export default defineConfig({
  resolve,
  test: {
    globalSetup: "tests/support/global-setup.ts",
    // On two cores the default is one.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    silent: "passed-only",
    projects: [
      ...projects(
        "main",
        files.filter((path) => !isSystem(path)),
        scratchInMemory(),
      ),
      ...projects("system", files.filter(isSystem)),
    ],
  },
});

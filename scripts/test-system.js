// The tests that are slow, or need something outside the project. Those that lack it are skipped, and fail under CI.
import "./build.js";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { installBrowserIfNone } from "./browser.js";
import { playwright, root, vitest } from "./run.js";
import { hasSpark, startSpark } from "./spark.js";

// PGlite runs one transaction at a time, which hides races, and is a newer PostgreSQL than most servers. So the tests of
// races and of hand-written SQL run again on a real one.
const AGAIN_ON_POSTGRES = [
  "tests/application/lists.test.ts",
  "tests/application/views.test.ts",
  "tests/core/db/log-of-restrictions.test.ts",
  "tests/core/db/migrations.test.ts",
  "tests/features/backup",
  "tests/features/publishing/publication-pages.test.ts",
  "tests/features/stacking/list-slots.test.ts",
  "tests/jobs/monthly.test.ts",
  "tests/jobs/runner/convergence.system.test.ts",
  "tests/jobs/runner/workers.system.test.ts",
  "tests/system/faults/second-server.test.ts",
  "tests/system/faults/two-people.test.ts",
];
// Vitest would say nothing of a path that matches no file.
const moved = AGAIN_ON_POSTGRES.find((path) => !existsSync(join(root, path)));
if (moved) throw new Error(`${moved} does not exist. Correct the list in scripts/test-system.js.`);

installBrowserIfNone();
const spark = hasSpark() ? await startSpark() : null;
vitest(["--project=system*"], spark?.env);
playwright(["test", "--project=system"], spark?.env);
spark?.stop();

if (process.env.GLD_TEST_POSTGRES || process.env.CI || existsSync("/usr/lib/postgresql"))
  vitest([...AGAIN_ON_POSTGRES, "--testNamePattern=^(?!a restore over a lost)"], {
    GLD_TEST_POSTGRES: process.env.GLD_TEST_POSTGRES || "temporary",
  });
else console.error("Skipped: the second run on PostgreSQL (needs Debian's postgresql package).");

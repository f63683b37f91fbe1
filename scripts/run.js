import { spawnSync } from "node:child_process";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..");

/** Runs a program in the project's folder and ends this process if it fails. A `quiet` one is heard only then. */
export function run(program, args, { env, quiet = false } = {}) {
  const { status, error, output } = spawnSync(program, args, {
    cwd: root,
    stdio: quiet ? ["ignore", "pipe", "pipe"] : ["ignore", "inherit", "inherit"],
    maxBuffer: Infinity,
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", ...env },
  });
  if (status === 0) return;
  if (error || quiet) console.error(error?.message ?? output.join(""));
  process.exit(status ?? 1);
}

export const node = (script, args = [], options = {}) => run(process.execPath, [script, ...args], options);

export const vitest = (args, env) => node("node_modules/vitest/vitest.mjs", ["run", ...args], { env });
export const playwright = (args, env) => node("node_modules/@playwright/test/cli.js", args, { env });

/** Prisma's command line wants its native engine even where it never calls it, so give it any executable. */
export const generatePrismaClient = (options) =>
  node("node_modules/prisma/build/index.js", ["generate", "--no-hints"], {
    ...options,
    env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
  });

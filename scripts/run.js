import { spawnSync } from "node:child_process";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..");

/** Runs a program in the project's folder and ends this process if it fails. */
export function run(program, args, { env, stdout = "inherit" } = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: ["ignore", stdout, "inherit"],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", ...env },
  });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

export const node = (script, args = [], options = {}) => run(process.execPath, [script, ...args], options);

/** Prisma's command line wants its native engine even where it never calls it, so give it any executable. */
export const generatePrismaClient = (options) =>
  node("node_modules/prisma/build/index.js", ["generate", "--no-hints"], {
    ...options,
    env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
  });

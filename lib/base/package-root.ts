import { join } from "node:path";

/** One folder up, both from here and from the bundle in dist. */
export const packageRoot = join(import.meta.dirname, "..");

export const migrationsDir = join(packageRoot, "prisma/migrations");

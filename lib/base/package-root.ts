import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Found by name, since this file and its bundle in dist lie at different depths. */
export const packageRoot = dirname(createRequire(import.meta.url).resolve("#package"));

export const migrationsDir = join(packageRoot, "prisma/migrations");

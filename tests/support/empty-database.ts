import { resolve } from "node:path";

/** A PGlite folder with no tables. Making one takes seconds, and copying it does not. */
export const emptyDatabase = resolve(import.meta.dirname, "../../node_modules/.cache/empty-database");

/** The same as one file, from which PGlite starts in memory. */
export const emptyDatabaseDump = `${emptyDatabase}.tar`;

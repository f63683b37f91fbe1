import { join } from "node:path";

/** One folder up, both from here and from the bundle in dist. */
export const packageRoot = join(import.meta.dirname, "..");

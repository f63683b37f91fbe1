import { posix } from "node:path";
import { sha256 } from "@/lib/base/digest";

/** In a table's log or properties, holding the label of the revision. */
export const REVISION_TAG = "gld.revision";

/** In a file's name, so that a purge knows even a half-copied file that no commit names. */
export const markOf = (label: string): string => sha256(label).slice(0, 24);

export const markIn = (path: string): string | undefined => /^part-([\da-f]{24})-/.exec(posix.basename(path))?.[1];

/** Stands for the label of rows that something else wrote. It is no revision's, so they are never kept. */
export const UNKNOWN = "unknown";

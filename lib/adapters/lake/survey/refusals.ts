import type { PinnedRevision } from "@/lib/adapters/lake/lake";
import { refusal, type CuratorError } from "@/lib/base/errors";

const LOAD_AGAIN =
  "The daily job loads it again while the library has the same data file. Otherwise, restore the table from a backup.";

export const notInTable = (table: string, { tableVersion, label }: PinnedRevision): CuratorError =>
  refusal("REVISION_NOT_IN_TABLE", `Version ${tableVersion} of table ${table} does not hold ${label}.`, LOAD_AGAIN);

export const filesDamaged = (table: string, version: number): CuratorError =>
  refusal(
    "REVISION_FILES_DAMAGED",
    `Version ${version} of table ${table} has files that are missing or damaged.`,
    LOAD_AGAIN,
  );

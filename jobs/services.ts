import type { Catalog } from "@/lib/catalog/catalog";
import { depositFolder } from "@/lib/catalog/deposit-folder";
import type { Db } from "@/lib/db/client";
import type { Lake } from "@/lib/lake/lake";
import { openLocalLake } from "@/lib/lake/local-lake";
import { folderLibrary } from "@/lib/library/folder-library";
import type { Library } from "@/lib/library/library";
import { scratchDirIn, type LiveSettings } from "@/lib/settings/settings";

/** Everything outside that jobs touch. This is the one place that chooses adapters. */
export type Services = { db: Db; library: Library; lake: Lake; catalog: Catalog; scratchDir: string };

export const openServices = (db: Db, { dataDir, library }: LiveSettings): Services => ({
  db,
  library: folderLibrary(library),
  lake: openLocalLake(dataDir),
  catalog: depositFolder(dataDir),
  scratchDir: scratchDirIn(dataDir),
});

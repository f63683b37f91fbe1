import type { Catalog } from "@/lib/catalog/catalog";
import { depositFolder } from "@/lib/catalog/deposit-folder";
import type { Db } from "@/lib/db/client";
import type { Lake } from "@/lib/lake/lake";
import { openLocalLake } from "@/lib/lake/local-lake";
import { folderLibrary } from "@/lib/library/folder-library";
import type { Library } from "@/lib/library/library";
import { openProfiler, type Profiler } from "@/lib/profile/profiler";
import { scratchDirIn, type LiveSettings } from "@/lib/settings/settings";

/** Everything outside that jobs touch. This is the one place that chooses adapters. */
export type Services = {
  db: Db;
  library: Library;
  lake: Lake;
  profiler: Profiler;
  catalog: Catalog;
  githubApi?: string;
  scratchDir: string;
};

export const openServices = (db: Db, { dataDir, library, githubApi }: LiveSettings): Services => ({
  db,
  library: folderLibrary(library),
  lake: openLocalLake(dataDir),
  profiler: openProfiler(),
  catalog: depositFolder(dataDir),
  githubApi,
  scratchDir: scratchDirIn(dataDir),
});

export async function closeServices({ lake, profiler }: Services): Promise<void> {
  await Promise.all([lake.close(), profiler.close()]);
}

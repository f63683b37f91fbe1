import type { Catalog } from "@/lib/catalog/catalog";
import { destinationOf, notebookOwnerOf } from "@/lib/catalog/destination";
import { openCatalog } from "@/lib/catalog/open-catalog";
import type { Db } from "@/lib/db/client";
import type { Lake } from "@/lib/lake/lake";
import { openLake } from "@/lib/lake/open-lake";
import type { Library } from "@/lib/library/library";
import { openLibrary } from "@/lib/library/open-library";
import { openProfiler, type Profiler } from "@/lib/profile/profiler";
import { expectedDeposits } from "@/lib/publication/expected-deposits";
import { scratchDirIn, workerNameOf, type LiveSettings } from "@/lib/settings/settings";
import { leasedNotebook } from "./leased-notebook";

/** Everything outside that jobs touch. */
export type Services = {
  db: Db;
  settings: LiveSettings;
  /** The name under which this process holds its leases. */
  worker: string;
  library: Library;
  lake: Lake;
  profiler: Profiler;
  catalog: Catalog;
  githubApi?: string;
  scratchDir: string;
  /** What this process need not work out again. Another may be of a release with other rules, so it is not stored. */
  done: { settledAll?: boolean; comparedLog?: boolean; summary?: { stamp: string; rows: Map<string, number> } };
};

export const openServices = (db: Db, settings: LiveSettings): Services => ({
  db,
  settings,
  worker: workerNameOf(settings),
  library: openLibrary(settings, leasedNotebook(db, "library")),
  lake: openLake(settings, leasedNotebook(db, "lake")),
  profiler: openProfiler(),
  catalog: openCatalog(settings, leasedNotebook(db, notebookOwnerOf(destinationOf(settings))), () =>
    expectedDeposits(db),
  ),
  githubApi: settings.githubApi,
  scratchDir: scratchDirIn(settings.dataDir),
  done: {},
});

export async function closeServices({ lake, profiler }: Services): Promise<void> {
  await Promise.all([lake.close(), profiler.close()]);
}

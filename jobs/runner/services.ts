import type { Catalog } from "@/lib/adapters/catalog/catalog";
import { openCatalog } from "@/lib/adapters/catalog/open-catalog";
import type { Lake } from "@/lib/adapters/lake/lake";
import { openLake } from "@/lib/adapters/lake/open-lake";
import type { Library } from "@/lib/adapters/library/library";
import { openLibrary } from "@/lib/adapters/library/open-library";
import type { Db } from "@/lib/core/db/client";
import { destinationOf, notebookOwnerOf } from "@/lib/core/settings/destination";
import { scratchDirIn, workerNameOf, type LiveSettings } from "@/lib/core/settings/settings";
import { expectedDeposits } from "@/lib/features/publishing/sending/expected-deposits";
import { openProfiler, type Profiler } from "@/lib/features/quality/profile/profiler";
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

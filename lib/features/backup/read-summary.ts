import { posix } from "node:path";
import type { Lake } from "@/lib/adapters/lake/lake";
import { foldersAbove } from "@/lib/core/library-file";
import { summaryTables } from "@/lib/core/names/table-names";
import type { Stack } from "@/lib/core/surveys/stacks";

/** What `_ingestion_metadata` last said of each version, by name. It outlives the database that it mirrors. */
export type Mirror = ReadonlyMap<string, Mirrored>;

type Mirrored = {
  name: string;
  path: string;
  isPublished: boolean;
  /** 0 where no live release holds the version. */
  lastRelease: Record<Stack, number>;
};

export async function readMirror(lake: Lake): Promise<Mirror> {
  const rows = await lake.readSummary(summaryTables.versions, [
    "filename",
    "dta_path",
    "published",
    "stacked_all_published_version",
    "stacked_ouo_published_version",
  ]);
  return new Map(
    rows.map(([filename, dataPath, published, all, ouo]) => {
      const name = filename ?? "";
      const path = foldersAbove(dataPath ?? "").find((folder) => posix.basename(folder) === name) ?? name;
      const lastRelease = { all: Number(all), ouo: Number(ouo) };
      return [name, { name, path, isPublished: published === "true", lastRelease }];
    }),
  );
}

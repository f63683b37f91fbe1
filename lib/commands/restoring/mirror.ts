import type { Lake } from "@/lib/lake/lake";
import type { Stack } from "@/lib/rules/stack-content";
import { summaryTables } from "@/lib/rules/table-names";

/** What `_ingestion_metadata` last said of each version, by name. It outlives the database that it mirrors. */
export type Mirror = ReadonlyMap<
  string,
  /** A release number is 0 where no live release holds the version. */
  { classification: string | null; isPublished: boolean; lastRelease: Record<Stack, number> }
>;

export async function readMirror(lake: Lake): Promise<Mirror> {
  const rows = await lake.readSummary(summaryTables.versions, [
    "filename",
    "classification",
    "published",
    "stacked_all_published_version",
    "stacked_ouo_published_version",
  ]);
  return new Map(
    rows.map(([name, classification = null, published, all, ouo]) => [
      name ?? "",
      { classification, isPublished: published === "true", lastRelease: { all: Number(all), ouo: Number(ouo) } },
    ]),
  );
}

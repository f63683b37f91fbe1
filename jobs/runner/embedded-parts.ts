// What stands in when no database or no library is given. Each loads its code only when it is needed.
import { existsSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { stagingDirIn } from "@/lib/core/settings/data-folder";
import { sampleLibraryIn } from "@/lib/core/settings/settings";

export async function embedDatabase(
  dataDir: string,
  tell: (message: string) => void,
): Promise<{ url: string; close(): Promise<void> }> {
  const folder = join(dataDir, "database");
  if (!existsSync(folder)) tell(`Creating the database in ${dataDir}…`);
  const { startEmbeddedDatabase } = await import("@/lib/core/db/embedded/embedded-database");
  return startEmbeddedDatabase(folder);
}

export async function makeSample(dataDir: string, tell: (message: string) => void): Promise<void> {
  tell("No library was given, so a synthetic sample is being made.");
  const { writeSampleLibrary } = await import("@/lib/sample/sample-library");
  const unfinished = join(stagingDirIn(dataDir), "sample");
  await writeSampleLibrary(unfinished);
  await rename(unfinished, sampleLibraryIn(dataDir));
}

import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { convert } from "@/lib/adapters/lake/survey/conversion";
import { ifPresent, removeIfEmpty, withScratch } from "@/lib/base/disk";
import { CuratorError, hasErrorCode, noSuchFile, type Warning } from "@/lib/base/errors";
import { overwrite, withProperties } from "@/lib/formats/delta/content";
import { DeltaTable, isDataFileName } from "@/lib/formats/delta/delta-table";
import { LOG_FOLDER } from "@/lib/formats/delta/log";
import type { Snapshot } from "@/lib/formats/delta/snapshot";
import { StataFile } from "@/lib/formats/stata/stata-file";

const MADE_BY = "gld.madeBy";
/** Inside the table, to be on its file system. Delta readers skip names that start with an underscore. */
const SCRATCH_PREFIX = "_converting-";

export type ConvertedFile = { rows: number; variables: number; tableVersion: number; warnings: Warning[] };

/** One Stata file to one Delta table, or to the next version of a table that this function made. */
export async function convertFile(
  dtaPath: string,
  tableDir: string,
  onProgress?: (rowsDone: number, rows: number) => void,
): Promise<ConvertedFile> {
  const table = new DeltaTable(tableDir);
  const entries = await ifPresent(readdir(table.dir)).catch((error: unknown) => {
    throw hasErrorCode(error, "ENOTDIR") ? occupied(table) : error;
  });
  const leftovers = (entries ?? []).filter((name) => name.startsWith(SCRATCH_PREFIX));
  const isUnused = (entries ?? []).every(
    (name) => leftovers.includes(name) || name === LOG_FOLDER || isDataFileName(name),
  );
  const assertOurs = (head: Snapshot | null): void => {
    // With no commit, data files are ours only beside the scratch folder of the run that was killed.
    const isFree = isUnused && (leftovers.length > 0 || !entries?.some(isDataFileName));
    if (head ? head.metadata.configuration[MADE_BY] !== "convert" : !isFree) throw occupied(table);
  };
  assertOurs(await table.log.head());

  try {
    return await StataFile.read(dtaPath, basename(dtaPath), (source) =>
      withScratch(join(table.dir, SCRATCH_PREFIX), async (scratch) => {
        const { definition, files, rows, warnings } = await convert(source, scratch, (_, rowsDone) =>
          onProgress?.(rowsDone, source.rows),
        );
        const content = { definition: withProperties(definition, { [MADE_BY]: "convert" }), files };
        const { version } = await table.transact((head) => {
          assertOurs(head);
          return overwrite(head, content, basename(dtaPath));
        });
        for (const name of leftovers) await rm(join(table.dir, name), { recursive: true, force: true });
        return { rows, variables: definition.fields.length, tableVersion: version, warnings };
      }),
    );
  } catch (error) {
    if (entries === null) await removeIfEmpty(table.dir);
    throw hasErrorCode(error, "ENOENT") && !existsSync(dtaPath) ? noSuchFile(dtaPath) : error;
  }
}

const occupied = ({ dir }: DeltaTable): CuratorError =>
  new CuratorError("CONVERT_FOLDER_IN_USE", {
    message: `${dir} holds something other than a table made by convert. Nothing was written.`,
    nextStep: "Name a new or empty folder.",
  });

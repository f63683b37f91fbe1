import { join } from "node:path";
import { z } from "zod";
import type { PinnedRevision } from "@/lib/adapters/lake/lake";
import { cacheKeyOf, type AlignedFile } from "@/lib/adapters/lake/stack/aligner";
import { planAlignment } from "@/lib/adapters/lake/stack/alignment-plan";
import { markOf } from "@/lib/adapters/lake/stack/revision-marks";
import type { Tasks } from "@/lib/adapters/lake/tasks";
import { sha256OfFile, withScratch } from "@/lib/base/disk";
import type { Threads } from "@/lib/base/threads";
import { harmonizations } from "@/lib/core/dictionary/codes";
import type { Dictionary } from "@/lib/core/dictionary/dictionary";
import { castLosses } from "@/lib/core/surveys/cast-loss";
import type { DownloadRows } from "./download-rows";
import type { SurveyTable } from "./survey-table";
import type { Volume } from "./volume";

const note = z.object({
  key: z.string(),
  rows: z.number(),
  size: z.number(),
  sha256: z.hex(),
  columns: z.array(z.string()),
  planDigest: z.string(),
  harmonization: z.enum(harmonizations).nullable(),
  householdLevel: z.boolean(),
  fit: z.object({
    dictionaryDigest: z.string(),
    losses: castLosses,
    unknownColumns: z.array(z.string()),
    rowsOfOtherCountry: z.number(),
    rowsOfOtherYear: z.number(),
  }),
});

export const alignedFolderOf = (label: string): string => `aligned/${markOf(label)}`;

type Parts = {
  dictionary: Dictionary;
  volume: Volume;
  threads: Threads<Tasks>;
  downloadRows: DownloadRows;
  surveyTable(name: string): SurveyTable;
};

/**
 * Gives each pinned revision's rows in the stack's shape, as a file in the volume, whose `path` is for SQL. These are
 * a cache that all workers share: whatever is missing, stale or unreadable is made again from the survey table.
 */
export class AlignedFiles {
  readonly dictionary: Dictionary;

  constructor(private readonly parts: Parts) {
    this.dictionary = parts.dictionary;
  }

  async withLocalCopy(revision: PinnedRevision, scratchDir: string): Promise<AlignedFile> {
    return (await this.fromCache(revision, scratchDir)) ?? this.realign(revision, scratchDir);
  }

  /** From the pinned version of the survey table. The rows come here to be cast, since the casts exist only once. */
  async realign(revision: PinnedRevision, scratchDir: string): Promise<AlignedFile> {
    const { dictionary, threads, downloadRows, surveyTable } = this.parts;
    return withScratch(join(scratchDir, "realign-"), async (workDir) => {
      const { fields, paths } = await surveyTable(revision.table).download(revision, downloadRows, workDir);
      const aligned = await threads.run("realign", { revision, dictionary, fields, paths, scratchDir: workDir });
      return this.keep(revision, aligned, workDir);
    });
  }

  /** Reads no rows. */
  async planDigestOf(revision: PinnedRevision): Promise<string> {
    const table = this.parts.surveyTable(revision.table);
    return planAlignment(await table.fieldsOf(await table.pinned(revision)), this.dictionary).digest;
  }

  async keep(revision: PinnedRevision, { path, ...aligned }: AlignedFile, scratchDir: string): Promise<AlignedFile> {
    const { volume } = this.parts;
    const key = cacheKeyOf(revision, this.dictionary);
    const earlier = await volume.readJson(notePathOf(revision), note);
    const stored = filePathOf(revision, aligned);
    await volume.upload(path, stored);
    await volume.writeText(notePathOf(revision), JSON.stringify({ ...aligned, key }), scratchDir);
    // Under this key it is the same rows in another order, which the other stack may be reading.
    if (earlier && earlier.key !== key && earlier.sha256 !== aligned.sha256) {
      await volume.removeFile(filePathOf(revision, earlier));
    }
    return { ...aligned, path: volume.locate(stored) };
  }

  /** The volume gives no checksums, so the file comes here to be hashed. */
  private async fromCache(revision: PinnedRevision, scratchDir: string): Promise<AlignedFile | null> {
    const { volume } = this.parts;
    const noted = await volume.readJson(notePathOf(revision), note);
    if (noted?.key !== cacheKeyOf(revision, this.dictionary)) return null;
    const stored = filePathOf(revision, noted);
    const isSound = await withScratch(join(scratchDir, "check-"), async (dir) => {
      const copy = join(dir, "copy");
      return (await volume.download(stored, copy)) && (await sha256OfFile(copy)) === noted.sha256;
    });
    return isSound ? { ...noted, path: volume.locate(stored) } : null;
  }
}

const notePathOf = ({ label }: PinnedRevision): string => `${alignedFolderOf(label)}/note.json`;

/** Named by its hash, so that a file is never replaced by other bytes while a statement reads it. */
const filePathOf = ({ label }: PinnedRevision, { sha256 }: { sha256: string }): string =>
  `${alignedFolderOf(label)}/${sha256}.parquet`;

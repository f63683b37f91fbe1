import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { PinnedRevision } from "@/lib/adapters/lake/lake";
import { cacheKeyOf, type AlignedFile } from "@/lib/adapters/lake/stack/aligner";
import { planAlignment } from "@/lib/adapters/lake/stack/alignment-plan";
import type { Tasks } from "@/lib/adapters/lake/tasks";
import { sha256 } from "@/lib/base/digest";
import { linkOrCopy, sha256OfFile, withScratch } from "@/lib/base/disk";
import type { Threads } from "@/lib/base/threads";
import { columnFinder, dictionaryOf, type Dictionary } from "@/lib/core/dictionary/dictionary";
import type { StackColumn } from "@/lib/core/dictionary/dictionary-column";
import { fieldsOf } from "@/lib/formats/delta/snapshot";
import type { SurveyTable } from "./survey-table";

type Entry = Omit<AlignedFile, "path"> & { key: string };

/**
 * Gives each pinned revision's rows in the stack's shape. The cache holds one Parquet file and one JSON note for each
 * revision, and is never trusted: whatever is missing, stale or damaged is made again from the survey table.
 */
export class AlignedFiles {
  private readonly underWay = new Map<string, Promise<unknown>>();

  constructor(
    private readonly cacheDir: string,
    private readonly stagingDir: string,
    readonly dictionary: Dictionary,
    private readonly threads: Threads<Tasks>,
    private readonly surveyTable: (name: string) => SurveyTable,
  ) {}

  /** The file is the caller's own, in `scratchDir`, so nothing can replace it between its check and its use. */
  async withLocalCopy(revision: PinnedRevision, scratchDir: string): Promise<AlignedFile> {
    const key = cacheKeyOf(revision, this.dictionary);
    // Both stacks ask for a revision at about the same time. The second waits, and finds it in the cache.
    const turn = Promise.allSettled([this.underWay.get(key)]).then(
      async () => (await this.fromCache(revision, scratchDir)) ?? this.realign(revision, scratchDir),
    );
    this.underWay.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.underWay.get(key) === turn) this.underWay.delete(key);
    }
  }

  /** From the pinned version of the survey table, whatever the cache holds. */
  async realign(revision: PinnedRevision, scratchDir: string): Promise<AlignedFile> {
    const aligned = await this.cast(revision, this.dictionary, scratchDir);
    await this.keep(revision, aligned);
    return aligned;
  }

  /**
   * As a stack with these columns held the rows, before the dictionary changed. The cache is left alone.
   * Null if they no longer give that plan.
   */
  async asPlanned(
    revision: PinnedRevision,
    columns: readonly StackColumn[],
    planDigest: string,
    scratchDir: string,
  ): Promise<AlignedFile | null> {
    const find = columnFinder(this.dictionary);
    const earlier = columns.map((column) => ({ identifies: true, ...find(column.name), ...column }));
    for (const dictionary of [dictionaryOf(earlier), dictionaryOf(earlier, false)]) {
      if ((await this.planDigestOf(revision, dictionary)) === planDigest)
        return this.cast(revision, dictionary, scratchDir);
    }
    return null;
  }

  private async cast(revision: PinnedRevision, dictionary: Dictionary, scratchDir: string): Promise<AlignedFile> {
    const table = this.surveyTable(revision.table);
    const snapshot = await table.pinned(revision);
    const input = { revision, dictionary, fields: fieldsOf(snapshot) };
    const paths = await table.readablePaths(revision.label, snapshot);
    return withScratch(join(scratchDir, "realign-"), async (workDir) => {
      const aligned = await this.threads.run("realign", { ...input, paths, scratchDir: workDir });
      const path = join(scratchDir, randomUUID());
      await rename(aligned.path, path);
      return { ...aligned, path };
    });
  }

  /** Reads no rows. */
  async planDigestOf(revision: PinnedRevision, dictionary = this.dictionary): Promise<string> {
    return planAlignment(fieldsOf(await this.surveyTable(revision.table).pinned(revision)), dictionary).digest;
  }

  async keep(revision: PinnedRevision, { path, ...aligned }: AlignedFile): Promise<void> {
    const entry: Entry = { ...aligned, key: cacheKeyOf(revision, this.dictionary) };
    const temporary = join(this.stagingDir, randomUUID());
    for (const dir of [this.cacheDir, this.stagingDir]) await mkdir(dir, { recursive: true });
    // Renamed into place and never written over, because the file that it replaces may be linked into a stack.
    await linkOrCopy(path, temporary);
    await rename(temporary, this.pathOf(revision, "parquet"));
    await writeFile(this.pathOf(revision, "json"), JSON.stringify(entry));
  }

  private async fromCache(revision: PinnedRevision, scratchDir: string): Promise<AlignedFile | null> {
    const path = join(scratchDir, randomUUID());
    try {
      const { key, ...aligned } = JSON.parse(await readFile(this.pathOf(revision, "json"), "utf8")) as Entry;
      if (key !== cacheKeyOf(revision, this.dictionary)) return null;
      await linkOrCopy(this.pathOf(revision, "parquet"), path);
      return (await sha256OfFile(path)) === aligned.sha256 ? { ...aligned, path } : null;
    } catch {
      return null;
    }
  }

  private pathOf({ label }: PinnedRevision, extension: string): string {
    return join(this.cacheDir, `${sha256(label)}.${extension}`);
  }
}

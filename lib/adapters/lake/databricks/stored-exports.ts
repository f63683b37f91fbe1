import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { AREAS, assertGatherable, CLAIM, claimSchema, NOTE, ROUTE, ZIP } from "@/lib/adapters/lake/export/layout";
import type { Draft, PartStore } from "@/lib/adapters/lake/export/part";
import { labelsIn, partNoteSchema, type PartNote } from "@/lib/adapters/lake/export/part-note";
import { exportGone } from "@/lib/adapters/lake/export/refusals";
import type { InScratch } from "@/lib/adapters/lake/lake";
import type { ExportPart } from "@/lib/adapters/lake/release-export";
import { assertPurged } from "@/lib/adapters/lake/stack/refusals";
import { sha256OfFile } from "@/lib/base/disk";
import type { Volume, VolumeEntry } from "./volume";

/** Fills a folder of the volume, in place of any of that name. */
type Fill = (folder: string, labels: readonly string[], upload: () => Promise<void>) => Promise<void>;

/** One stack's exports in the volume. Each folder has a claim, which lists the revisions whose rows it may hold. */
export class StoredExports implements PartStore {
  private readonly inUse = new Set<string>();

  constructor(
    private readonly volume: Volume,
    private readonly root: string,
    private readonly inScratch: InScratch,
  ) {}

  async notes(): Promise<PartNote[]> {
    const notes: PartNote[] = [];
    for (const { name } of await this.area(AREAS.parts)) {
      const note = await this.noteOf(name);
      if (note) notes.push(note);
    }
    return notes;
  }

  isIntact(note: PartNote): Promise<boolean> {
    return this.inScratch((dir) => this.fetch(note, join(dir, ZIP)));
  }

  withDraft<Result>(labels: readonly string[], work: (draft: Draft) => Promise<Result>): Promise<Result> {
    return this.inWork(labels, (dir, fill) => {
      const path = join(dir, ZIP);
      const keep = (note: PartNote): Promise<void> =>
        fill(this.folderOf(note.id), labelsIn(note), async () => {
          await this.volume.upload(path, `${this.folderOf(note.id)}/${ZIP}`);
          await this.volume.writeText(`${this.folderOf(note.id)}/${NOTE}`, JSON.stringify(note), dir);
        });
      return work({ path, keep });
    });
  }

  withLocalCopy<Result>(id: string, read: (path: string, sha256: string) => Promise<Result>): Promise<Result> {
    return this.inScratch(async (dir) => {
      const path = join(dir, ZIP);
      const note = await this.requireNote(id);
      if (!(await this.fetch(note, path))) throw exportGone();
      return read(path, note.sha256);
    });
  }

  /** The Files API cannot copy, so each part passes through this machine. */
  async gather(name: string, parts: readonly ExportPart[], texts: Readonly<Record<string, string>>): Promise<string> {
    assertGatherable(name, parts, texts);
    const labels = new Set<string>();
    for (const { id } of parts) for (const label of labelsIn(await this.requireNote(id))) labels.add(label);
    const folder = `${this.root}/${AREAS.gathered}/${name}`;
    await this.inWork([...labels], (dir, fill) =>
      fill(folder, [...labels], async () => {
        for (const { id, fileName } of parts) {
          await this.withLocalCopy(id, (path) => this.volume.upload(path, `${folder}/${fileName}`));
        }
        for (const [fileName, text] of Object.entries(texts)) {
          await this.volume.writeText(`${folder}/${fileName}`, text, dir);
        }
      }),
    );
    return this.volume.locate(folder);
  }

  async prune(keptIds: ReadonlySet<string>): Promise<void> {
    for (const [area, kept] of [[AREAS.parts, keptIds] as const, [AREAS.work, this.inUse] as const]) {
      for (const entry of await this.area(area)) if (!kept.has(entry.name)) await this.volume.remove(entry);
    }
  }

  /** Removes whatever claims a revision that is not allowed, or holds files and claims nothing. Counts files. */
  async purge(allowed: ReadonlySet<string>): Promise<number> {
    const isForbidden = (labels: string[] | null): boolean => !labels?.every((label) => allowed.has(label));
    let files = 0;
    for await (const { entry, labels } of this.holdings())
      if (isForbidden(labels)) files += await this.volume.remove(entry);
    let left = 0;
    if (files > 0) for await (const { labels } of this.holdings()) if (isForbidden(labels)) left++;
    assertPurged(this.volume.locate(this.root), left);
    return files;
  }

  /** What the folders claim, and the paths of those that claim nothing. */
  async count(): Promise<{ labels: string[]; unclaimed: string[] }> {
    const labels: string[] = [];
    const unclaimed = new Set<string>();
    for await (const holding of this.holdings()) {
      if (holding.labels) labels.push(...holding.labels);
      else unclaimed.add(this.volume.locate(holding.entry.path));
    }
    return { labels, unclaimed: [...unclaimed] };
  }

  /** The stored parts that lack the hash in their note: of all, or of those that hold one revision. Downloads each. */
  async damagedParts(label?: string): Promise<{ folder: string; labels: string[] }[]> {
    const damaged = [];
    for (const note of await this.notes()) {
      const labels = labelsIn(note);
      if ((label === undefined || labels.includes(label)) && !(await this.isIntact(note)))
        damaged.push({ folder: this.folderOf(note.id), labels });
    }
    return damaged;
  }

  private async *holdings(): AsyncGenerator<{ entry: VolumeEntry; labels: string[] | null }> {
    for (const area of ROUTE) {
      for (const entry of await this.area(area)) {
        // Listed before the claim is read, so that a folder which is just being made is not taken for one without.
        if (entry.isFolder && (await this.volume.list(entry.path)).length === 0) continue;
        yield {
          entry,
          labels: entry.isFolder ? await this.volume.readJson(`${entry.path}/${CLAIM}`, claimSchema) : null,
        };
      }
    }
  }

  /**
   * A volume has no rename, so a folder is filled in place while a claim in `work` stands for the writer. A purge takes
   * that claim first. A writer that finds it gone may have uploaded behind the purge, and takes its folder away.
   */
  private inWork<Result>(
    labels: readonly string[],
    work: (dir: string, fill: Fill) => Promise<Result>,
  ): Promise<Result> {
    const name = randomUUID();
    const own = `${this.root}/${AREAS.work}/${name}`;
    return this.inScratch(async (dir) => {
      const assertClaimed = async (): Promise<void> => {
        if (!(await this.volume.readJson(`${own}/${CLAIM}`, claimSchema))) throw exportGone();
      };
      const fill: Fill = async (folder, held, upload) => {
        await assertClaimed();
        await this.volume.removeFolder(folder);
        try {
          await this.volume.writeText(`${folder}/${CLAIM}`, JSON.stringify(held), dir);
          await upload();
          await assertClaimed();
        } catch (error) {
          await this.volume.removeFolder(folder);
          throw error;
        }
      };
      this.inUse.add(name);
      try {
        await this.volume.writeText(`${own}/${CLAIM}`, JSON.stringify(labels), dir);
        return await work(dir, fill);
      } finally {
        this.inUse.delete(name);
        await this.volume.removeFolder(own);
      }
    });
  }

  /** Whether the zip is there, with the hash in its note. */
  private async fetch({ id, sha256 }: PartNote, localPath: string): Promise<boolean> {
    const isThere = await this.volume.download(`${this.folderOf(id)}/${ZIP}`, localPath);
    return isThere && (await sha256OfFile(localPath)) === sha256;
  }

  private async noteOf(id: string): Promise<PartNote | null> {
    if (!partNoteSchema.shape.id.safeParse(id).success) return null;
    const note = await this.volume.readJson(`${this.folderOf(id)}/${NOTE}`, partNoteSchema);
    return note?.id === id ? note : null;
  }

  private async requireNote(id: string): Promise<PartNote> {
    return (await this.noteOf(id)) ?? Promise.reject(exportGone());
  }

  private area(name: string): Promise<VolumeEntry[]> {
    return this.volume.list(`${this.root}/${name}`);
  }

  private folderOf(id: string): string {
    return `${this.root}/${AREAS.parts}/${id}`;
  }
}

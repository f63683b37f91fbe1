import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { AREAS, assertGatherable, CLAIM, claimSchema, NOTE, ZIP } from "@/lib/adapters/lake/export/layout";
import type { Draft, PartStore } from "@/lib/adapters/lake/export/part";
import { labelsIn, partNoteSchema, type PartNote } from "@/lib/adapters/lake/export/part-note";
import { exportGone } from "@/lib/adapters/lake/export/refusals";
import type { ExportPart } from "@/lib/adapters/lake/release-export";
import { flush, ifPresent, linkOrCopy, listFiles, makeFolderDurably, sha256OfFile } from "@/lib/base/disk";
import { hasErrorCode } from "@/lib/base/errors";

/** Null if the folder has none that can be read. */
export const readClaim = (folder: string): Promise<string[] | null> => readJson(join(folder, CLAIM), claimSchema);

export const namesIn = async (dir: string): Promise<string[]> => (await ifPresent(readdir(dir))) ?? [];

/** Tries again if a writer adds a file meanwhile. */
export const removeFolder = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });

/** One stack's exports in the local lake. Zips are linked and unlinked, and never changed. */
export class ExportFolder implements PartStore {
  private readonly inUse = new Set<string>();

  constructor(readonly dir: string) {}

  async notes(): Promise<PartNote[]> {
    const notes: PartNote[] = [];
    for (const id of await namesIn(join(this.dir, AREAS.parts))) {
      const note = await this.noteOf(id);
      if (note) notes.push(note);
    }
    return notes;
  }

  async isIntact({ id, sha256 }: PartNote): Promise<boolean> {
    return (await ifPresent(sha256OfFile(this.pathOf(id, ZIP)))) === sha256;
  }

  /** Whether this is a stored part's zip, and lacks the hash in its note. */
  async differsFromNote(path: string): Promise<boolean> {
    const note = await this.noteOf(basename(dirname(path)));
    return note !== null && path === this.pathOf(note.id, ZIP) && !(await this.isIntact(note));
  }

  withDraft<Result>(labels: readonly string[], work: (draft: Draft) => Promise<Result>): Promise<Result> {
    return this.inWork(labels, (folder) => {
      const keep = async (note: PartNote): Promise<void> => {
        await writeFile(join(folder, NOTE), JSON.stringify(note));
        await writeClaim(folder, labelsIn(note));
        await this.publish(folder, this.pathOf(note.id));
      };
      return work({ path: join(folder, ZIP), keep });
    });
  }

  async withLocalCopy<Result>(id: string, read: (path: string, sha256: string) => Promise<Result>): Promise<Result> {
    const { sha256 } = await this.intactNote(id);
    return read(this.pathOf(id, ZIP), sha256).catch(async (error: unknown) => {
      if (hasErrorCode(error, "ENOENT")) await this.intactNote(id);
      throw error;
    });
  }

  async gather(name: string, parts: readonly ExportPart[], texts: Readonly<Record<string, string>>): Promise<string> {
    assertGatherable(name, parts, texts);
    const labels: string[] = [];
    for (const { id } of parts) labels.push(...labelsIn(await this.intactNote(id)));
    const target = join(this.dir, AREAS.gathered, name);
    await this.inWork([...new Set(labels)], async (folder) => {
      for (const { id, fileName } of parts) await linkOrCopy(this.pathOf(id, ZIP), join(folder, fileName));
      for (const [fileName, text] of Object.entries(texts))
        await writeFile(join(folder, fileName), text, { flag: "wx" });
      await this.publish(folder, target);
    });
    return target;
  }

  async prune(keptIds: ReadonlySet<string>): Promise<void> {
    for (const [area, kept] of [[AREAS.parts, keptIds] as const, [AREAS.work, this.inUse] as const]) {
      for (const name of await namesIn(join(this.dir, area))) {
        if (!kept.has(name)) await removeFolder(join(this.dir, area, name));
      }
    }
  }

  /** A purge may take the folder at any moment, and then the next use of it fails. */
  private async inWork<Result>(labels: readonly string[], work: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = join(this.dir, AREAS.work, randomUUID());
    this.inUse.add(basename(folder));
    try {
      await makeFolderDurably(dirname(folder));
      await mkdir(folder);
      await writeClaim(folder, labels);
      return await work(folder);
    } catch (error) {
      throw hasErrorCode(error, "ENOENT") ? exportGone() : error;
    } finally {
      this.inUse.delete(basename(folder));
      await removeFolder(folder);
    }
  }

  private async publish(folder: string, target: string): Promise<void> {
    for (const path of [...(await listFiles(folder)), "."]) await flush(join(folder, path));
    await makeFolderDurably(dirname(target));
    await removeFolder(target);
    await rename(folder, target);
    await flush(dirname(target));
  }

  private async intactNote(id: string): Promise<PartNote> {
    const note = await this.noteOf(id);
    if (note && (await this.isIntact(note))) return note;
    throw exportGone();
  }

  private async noteOf(id: string): Promise<PartNote | null> {
    if (!partNoteSchema.shape.id.safeParse(id).success) return null;
    const note = await readJson(this.pathOf(id, NOTE), partNoteSchema);
    return note?.id === id ? note : null;
  }

  private pathOf(id: string, file = ""): string {
    return join(this.dir, AREAS.parts, id, file);
  }
}

/** Renamed into place, so that a purge never reads half of it. */
async function writeClaim(folder: string, labels: readonly string[]): Promise<void> {
  await writeFile(join(folder, `${CLAIM}.new`), JSON.stringify(labels));
  await rename(join(folder, `${CLAIM}.new`), join(folder, CLAIM));
}

async function readJson<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | null> {
  try {
    return schema.safeParse(JSON.parse(await readFile(path, "utf8"))).data ?? null;
  } catch (error) {
    if (error instanceof SyntaxError || hasErrorCode(error, "ENOENT", "ENOTDIR")) return null;
    throw error;
  }
}

import { randomUUID } from "node:crypto";
import { rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import {
  flush,
  ifPresent,
  linkOrCopy,
  listFiles,
  makeFolderDurably,
  removeEmptyFolders,
  removeFiles,
} from "@/lib/base/disk";
import { CuratorError } from "@/lib/base/errors";
import { actionsOf, ENGINE, type Change, type NewFile } from "./change";
import { DeltaLog, isCheckpointDue, LOG_FOLDER } from "./log";
import type { AddFile, Snapshot } from "./snapshot";
import { assertWritable } from "./writable";

const MAX_ATTEMPTS = 20;

/** Percent-encodes all but letters, digits and `-_.~`. */
const escape = (value: string): string =>
  encodeURIComponent(value).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** polars takes partition values from the path and not from the log, so the folders must spell them out. */
export const partitionFolder = (values: Record<string, string>): string =>
  Object.entries(values)
    .map(([key, value]) => `${key}=${escape(value)}`)
    .join("/");

/** A Delta table in a folder. */
export class DeltaTable {
  readonly dir: string;
  readonly name: string;
  readonly log: DeltaLog;

  constructor(dir: string) {
    this.dir = resolve(dir);
    this.name = basename(this.dir);
    this.log = new DeltaLog(this.dir);
  }

  pathOf(file: AddFile): string {
    return join(this.dir, decodeURIComponent(file.path));
  }

  async isPresent(file: AddFile): Promise<boolean> {
    return (await ifPresent(stat(this.pathOf(file))))?.size === file.size;
  }

  /** In place of a damaged or missing file. It is renamed there, so readers and other links never see half of it. */
  async putBack(file: AddFile, from: string): Promise<void> {
    const [temporary, target] = [join(this.log.dir, `.${randomUUID()}.tmp`), this.pathOf(file)];
    try {
      await linkOrCopy(from, temporary);
      await flush(temporary);
      await makeFolderDurably(dirname(target));
      await rename(temporary, target);
      await flush(dirname(target));
    } finally {
      await rm(temporary, { force: true });
    }
  }

  /** Every file outside the log, relative to the table. */
  async filesOnDisk(under = ""): Promise<string[]> {
    return (await listFiles(this.dir, under)).filter((path) => !path.startsWith(`${LOG_FOLDER}/`));
  }

  /** Goes back from a version over any commits of other tools, as far as the log still has them. */
  async lastOwnVersion(version: number): Promise<number> {
    for (; version > 0; version--) {
      const actions = await this.log.readCommit(version);
      if (!actions || actions.some(({ commitInfo }) => commitInfo?.engineInfo === ENGINE)) break;
    }
    return version;
  }

  /**
   * Commits the change that `plan` makes of the head, and returns the new head. If another writer commits first,
   * `plan` is asked again. It returns null when there is nothing to do, which it may not for a missing table.
   */
  async transact(plan: (head: Snapshot | null) => Change | null | Promise<Change | null>): Promise<Snapshot> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const head = await this.log.head();
      const change = await plan(head);
      const result = change ? await this.commit(head, change) : head;
      if (result) return result;
    }
    throw new CuratorError("DELTA_BUSY", {
      message: `Table ${this.name} kept changing while it was being written.`,
      nextStep: "Check that nothing else writes to it.",
      transient: true,
    });
  }

  /** Null if another writer took the version. */
  private async commit(head: Snapshot | null, change: Change): Promise<Snapshot | null> {
    if (head) assertWritable(this.name, head);
    const version = (head?.version ?? -1) + 1;
    // A writer that is still alive and placed one of these is after the same version. If we win, it starts over.
    const leftovers = unnamedIn(head, await this.filesOnDisk(change.tidy)).filter(isDataFileName);
    const placed = (change.add ?? []).map((file) => ({ file, path: newPathFor(file) }));
    let isCommitted = false;
    try {
      await makeFolderDurably(this.log.dir);
      const added: AddFile[] = [];
      for (const { file, path } of placed) added.push(await this.place(file, path));
      await this.log.writeCommit(version, actionsOf(head, version, change, added), () => (isCommitted = true));
    } catch (error) {
      if (isCommitted) throw error;
      await removeFiles(
        this.dir,
        placed.map(({ path }) => path),
      );
      if (await this.log.has(version)) return null;
      if (!head) await removeEmptyFolders(this.dir);
      throw error;
    }

    await removeFiles(this.dir, leftovers);
    const latest = await this.log.head();
    const snapshot = latest?.version === version ? latest : await this.log.at(version);
    if (snapshot && isCheckpointDue(snapshot)) await this.log.writeCheckpoint(snapshot);
    return snapshot;
  }

  private async place(file: NewFile, path: string): Promise<AddFile> {
    const target = join(this.dir, path);
    await makeFolderDurably(dirname(target));
    await linkOrCopy(file.path, target);
    await Promise.all([flush(target), flush(dirname(target))]);
    return {
      path: path.replaceAll("%", "%25"),
      partitionValues: file.partitionValues ?? {},
      size: file.size,
      modificationTime: Date.now(),
      dataChange: true,
      // No minimum or maximum: they are respondents' values, and would outlive a purge in the log.
      stats: JSON.stringify({ numRecords: file.rows }),
      tags: file.tags,
    };
  }
}

function newPathFor({ partitionValues, mark }: NewFile): string {
  const name = `part-${mark ? `${mark}-` : ""}${randomUUID()}.parquet`;
  return partitionValues ? `${partitionFolder(partitionValues)}/${name}` : name;
}

/** Whether this writer could have given a file that name. Tidying leaves all other files alone. */
export const isDataFileName = (path: string): boolean => /(^|\/)part-(\w+-)?[\da-f-]{36}\.parquet$/.test(path);

/** Those of `paths` that no version of the table holds. */
export function unnamedIn(head: Snapshot | null, paths: readonly string[]): string[] {
  return paths.filter((path) =>
    [path.replaceAll("%", "%25"), encodeURI(path)].every((uri) => !head?.files.has(uri) && !head?.removed.has(uri)),
  );
}

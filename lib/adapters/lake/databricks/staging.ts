import { randomUUID } from "node:crypto";
import { LEFTOVER_AFTER_MS } from "@/lib/adapters/lake/lake";
import { markOf } from "@/lib/adapters/lake/stack/revision-marks";
import type { Volume, VolumeEntry } from "./volume";

const STAGING = "staging";

/** Parquet on its way into a table. Each load has a folder of its own, whose name shows whose rows it holds. */
export class Staging {
  constructor(private readonly volume: Volume) {}

  /** Uploads the files to a folder that SQL can read. `owner` is a revision's label, or a summary's name. */
  async withLocalCopy<Result>(
    owner: string,
    localPaths: readonly string[],
    load: (folder: string) => Promise<Result>,
  ): Promise<Result> {
    // Without its files, a load that a killed worker never got to note cannot start.
    await this.removeAllOf([owner]);
    const folder = `${STAGING}/${markOf(owner)}-${randomUUID()}`;
    try {
      for (const [i, path] of localPaths.entries()) await this.volume.upload(path, `${folder}/part-${i}.parquet`);
      return await load(this.volume.locate(folder));
    } finally {
      // What stays is a leftover file, and must not hide how the load went.
      await this.volume.removeFolder(folder).catch(() => 0);
    }
  }

  async foldersOf(owners: readonly string[]): Promise<VolumeEntry[]> {
    const marks = owners.map(markOf);
    return (await this.volume.list(STAGING)).filter(({ name }) => marks.some((mark) => name.startsWith(mark)));
  }

  /** Returns the count of files. */
  async removeAllOf(owners: readonly string[]): Promise<number> {
    let files = 0;
    for (const folder of await this.foldersOf(owners)) files += await this.volume.remove(folder);
    return files;
  }

  /** Returns the count of files. */
  async removeLeftovers(): Promise<number> {
    let files = 0;
    for (const folder of await this.volume.list(STAGING)) {
      const staged = await this.volume.list(folder.path);
      const isLeftover =
        staged.length > 0 && staged.every(({ modifiedAt }) => Date.now() - modifiedAt > LEFTOVER_AFTER_MS);
      if (isLeftover) files += await this.volume.remove(folder);
    }
    return files;
  }
}

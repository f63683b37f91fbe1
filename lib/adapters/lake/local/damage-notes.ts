import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { markOf } from "@/lib/adapters/lake/stack/revision-marks";
import { makeFolderDurably } from "@/lib/base/disk";
import { namesIn } from "./export-folder";

/** The revisions of which a file was found damaged. Each has an empty file here, which any process can add. */
export class DamageNotes {
  constructor(private readonly dir: string) {}

  async add(label: string): Promise<void> {
    await makeFolderDurably(this.dir);
    await writeFile(join(this.dir, markOf(label)), "");
  }

  async among(labels: readonly string[]): Promise<string[]> {
    const marks = new Set(await namesIn(this.dir));
    return marks.size === 0 ? [] : labels.filter((label) => marks.has(markOf(label)));
  }

  remove(label: string): Promise<void> {
    return rm(join(this.dir, markOf(label)), { force: true });
  }
}

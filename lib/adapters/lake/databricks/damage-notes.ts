import type { InScratch } from "@/lib/adapters/lake/lake";
import { markOf } from "@/lib/adapters/lake/stack/revision-marks";
import type { Volume } from "./volume";

const FOLDER = "damaged";

/** The revisions of which a file was found damaged. Each has a file in the volume, which any process can add. */
export class DamageNotes {
  constructor(
    private readonly volume: Volume,
    private readonly inScratch: InScratch,
  ) {}

  add(label: string): Promise<void> {
    return this.inScratch((dir) => this.volume.writeText(`${FOLDER}/${markOf(label)}`, label, dir));
  }

  async among(labels: readonly string[]): Promise<string[]> {
    const marks = new Set((await this.volume.list(FOLDER)).map(({ name }) => name));
    return labels.filter((label) => marks.has(markOf(label)));
  }

  remove(label: string): Promise<void> {
    return this.volume.removeFile(`${FOLDER}/${markOf(label)}`);
  }
}

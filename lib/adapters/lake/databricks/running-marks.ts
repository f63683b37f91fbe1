import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { sha256 } from "@/lib/base/digest";
import { withScratch } from "@/lib/base/disk";
import type { DatabricksSettings } from "@/lib/core/settings/databricks";
import { tokenSource } from "./token";
import { Volume, volumeRootOf } from "./volume";
import { Workspace, type Pause } from "./workspace";

const FOLDER = "running";

/** `renewal` differs at each writing, so that a reader can tell a live mark without comparing clocks. */
const mark = z.object({ worker: z.string(), renewal: z.string() });
export type Mark = z.infer<typeof mark>;

const pathOf = (worker: string): string => `${FOLDER}/${sha256(worker)}.json`;

/** A file in the volume for each process that works on this lake. None of this starts the warehouse. */
export class RunningMarks {
  private readonly volume: Volume;

  constructor(settings: DatabricksSettings, pause: Pause) {
    this.volume = new Volume(new Workspace(settings.host, tokenSource(settings), pause), volumeRootOf(settings));
  }

  renew(worker: string, scratchDir: string): Promise<void> {
    const text = JSON.stringify({ worker, renewal: randomUUID() } satisfies Mark);
    return withScratch(join(scratchDir, "mark-"), (dir) => this.volume.writeText(pathOf(worker), text, dir));
  }

  remove(worker: string): Promise<void> {
    return this.volume.removeFile(pathOf(worker));
  }

  /** A mark that could not be read whole is null. */
  async read(): Promise<(Mark | null)[]> {
    const files = await this.volume.list(FOLDER);
    return Promise.all(files.map(({ path }) => this.volume.readJson(path, mark)));
  }
}

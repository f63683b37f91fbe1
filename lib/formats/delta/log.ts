import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { link, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { flush, readNow } from "@/lib/base/disk";
import { CuratorError } from "@/lib/base/errors";
import { applyActions, type Action, type Snapshot } from "./snapshot";

export const LOG_FOLDER = "_delta_log";

const padded = (version: number): string => String(version).padStart(20, "0");

/** Loaded when first needed: most tables never reach a checkpoint, and the Parquet library is slow to import. */
const checkpoints = (): Promise<typeof import("./checkpoint")> => import("./checkpoint");

/** A checkpoint lists every file, so the commits between two double with the table: 100 at first, 200 past 1,000 files. */
export function isCheckpointDue({ version, files, removed }: Snapshot): boolean {
  const doublings = Math.max(0, Math.ceil(Math.log2((files.size + removed.size) / 1000)));
  return version > 0 && version % (100 * 2 ** doublings) === 0;
}

/** A table's `_delta_log`. */
export class DeltaLog {
  readonly dir: string;
  private known: { snapshot: Snapshot; stamp: string | null } | null = null;

  constructor(private readonly tableDir: string) {
    this.dir = join(tableDir, LOG_FOLDER);
  }

  /** Null if there is no table. After the first call this reads only what was committed since, by any process. */
  async head(): Promise<Snapshot | null> {
    const { known } = this;
    // A table that was deleted or restored from a copy meanwhile has another file under the known version's name.
    const isKnown = known?.stamp && known.stamp === (await this.stampOf(known.snapshot.version));
    const snapshot = await (isKnown ? this.replay(known.snapshot, Infinity) : this.at(Infinity));
    if (snapshot !== known?.snapshot)
      this.known = snapshot && { snapshot, stamp: await this.stampOf(snapshot.version) };
    return snapshot;
  }

  /** The table as of that version, or of its last if that is earlier. */
  async at(version: number): Promise<Snapshot | null> {
    const names = (await readNow(() => readdirSync(this.dir))) ?? [];
    const versionsOf = (pattern: RegExp): number[] =>
      names.filter((name) => pattern.test(name)).map((name) => parseInt(name, 10));
    const highest = (versions: number[]): number => versions.reduce((a, b) => Math.max(a, b), -1);

    const last = Math.min(version, highest(versionsOf(/^\d{20}\./)));
    if (last < 0) return null;
    const checkpoint = highest(versionsOf(/^\d{20}\.checkpoint\.parquet$/).filter((found) => found <= last));
    const snapshot = await this.replay(checkpoint < 0 ? null : await this.readCheckpoint(checkpoint), last);
    if (snapshot?.version !== last) throw this.damaged(`commit ${(snapshot?.version ?? -1) + 1} is missing`);
    return snapshot;
  }

  /** Every version whose commits are still there, oldest first. */
  async *history(): AsyncGenerator<Snapshot> {
    let snapshot: Snapshot | null = null;
    for (let version = 0, actions; (actions = await this.readCommit(version)); version++) {
      snapshot = applyActions(snapshot, actions, version);
      if (snapshot) yield snapshot;
    }
  }

  async has(version: number): Promise<boolean> {
    return (await this.stampOf(version)) !== null;
  }

  /**
   * The link is the transaction: it fails with EEXIST if the version is taken, and no reader sees half a commit.
   * `onLinked` tells the caller that the commit stands, even if something after it fails.
   */
  async writeCommit(version: number, actions: readonly Action[], onLinked: () => void): Promise<void> {
    await this.viaTemporary(actions.map((action) => `${JSON.stringify(action)}\n`).join(""), async (temporary) => {
      await link(temporary, this.commitPath(version));
      onLinked();
    });
    await flush(this.dir);
  }

  async writeCheckpoint(snapshot: Snapshot): Promise<void> {
    const { bytes, actions } = (await checkpoints()).encodeCheckpoint(snapshot);
    await this.viaTemporary(bytes, (temporary) => rename(temporary, this.checkpointPath(snapshot.version)));
    const pointer = JSON.stringify({ version: snapshot.version, size: actions });
    await this.viaTemporary(pointer, (temporary) => rename(temporary, join(this.dir, "_last_checkpoint")));
  }

  private async viaTemporary(content: string | Uint8Array, publish: (path: string) => Promise<void>): Promise<void> {
    const temporary = join(this.dir, `.${randomUUID()}.tmp`);
    try {
      await writeFile(temporary, content, { flush: true });
      await publish(temporary);
    } finally {
      await rm(temporary, { force: true });
    }
  }

  private async replay(base: Snapshot | null, last: number): Promise<Snapshot | null> {
    const commits: Action[][] = [];
    const first = (base?.version ?? -1) + 1;
    for (let version = first, actions; version <= last && (actions = await this.readCommit(version)); version++) {
      commits.push(actions);
    }
    return commits.length === 0 ? base : applyActions(base, commits.flat(), first + commits.length - 1);
  }

  async readCommit(version: number): Promise<Action[] | null> {
    const text = await readNow(() => readFileSync(this.commitPath(version), "utf8"));
    if (text === null) return null;
    try {
      // An empty file is refused too: it would pass for a commit that changed nothing.
      return text
        .trim()
        .split(/\n+/)
        .map((line) => JSON.parse(line) as Action);
    } catch {
      throw this.damaged(`commit ${version} is not valid JSON`);
    }
  }

  /** A checkpoint only saves time, so one that cannot be read is skipped, and the commits are read. */
  private async readCheckpoint(version: number): Promise<Snapshot | null> {
    const { decodeCheckpoint } = await checkpoints();
    const actions = await decodeCheckpoint(await readFile(this.checkpointPath(version))).catch(() => []);
    return applyActions(null, actions, version);
  }

  private async stampOf(version: number): Promise<string | null> {
    const found = await readNow(() => statSync(this.commitPath(version)));
    return found && `${found.ino} ${found.mtimeMs} ${found.size}`;
  }

  private commitPath(version: number): string {
    return join(this.dir, `${padded(version)}.json`);
  }

  private checkpointPath(version: number): string {
    return join(this.dir, `${padded(version)}.checkpoint.parquet`);
  }

  private damaged(fault: string): CuratorError {
    return new CuratorError("DELTA_LOG_DAMAGED", {
      message: `The log of table ${basename(this.tableDir)} is damaged: ${fault}. The table was not changed.`,
      nextStep: "Restore the table's folder from a backup.",
    });
  }
}

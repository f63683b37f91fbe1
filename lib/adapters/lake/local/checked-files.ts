import { rm } from "node:fs/promises";
import type { InScratch, PinnedRevision } from "@/lib/adapters/lake/lake";
import type { AlignedFile } from "@/lib/adapters/lake/stack/aligner";
import { damagedFile } from "@/lib/adapters/lake/stack/refusals";
import { FOLDER_COLUMNS } from "@/lib/adapters/lake/stack/stack-keys";
import { columnOf } from "@/lib/adapters/lake/stack/stack-schema";
import type { Tasks } from "@/lib/adapters/lake/tasks";
import { ifPresent, sha256OfFile } from "@/lib/base/disk";
import { hasErrorCode } from "@/lib/base/errors";
import type { Threads } from "@/lib/base/threads";
import { hashOf } from "@/lib/formats/delta/content";
import type { DeltaTable } from "@/lib/formats/delta/delta-table";
import { fieldsOf, type AddFile, type Snapshot } from "@/lib/formats/delta/snapshot";
import type { AlignedFiles } from "./aligned-files";
import type { DamageNotes } from "./damage-notes";
import { labelOf, planDigestOf, sourceOf } from "./stack-file";

/** "unproven" is for a file with no hash in the log, whose rows cannot be made again to compare with. */
type State = "sound" | "damaged" | "missing" | "unproven";

/** A file as the log last described it, and the table at the commit that brought it in. */
type Logged = { file: AddFile; broughtBy: Pick<Snapshot, "metadata"> };

type Parts = {
  alignedFiles: AlignedFiles;
  damage: DamageNotes;
  threads: Threads<Tasks>;
  inScratch: InScratch;
  removeExportsOf(label: string): Promise<void>;
};

/** Tells whether a stack's files are what we wrote, and repairs those that are not. */
export class CheckedFiles {
  private readonly logs = new WeakMap<Snapshot, Promise<Map<string, Logged>>>();

  /** In a stack that `isPurged`, only the stack job may write rows: any other writer could undo a purge. */
  constructor(
    private readonly table: DeltaTable,
    private readonly isPurged: boolean,
    private readonly parts: Parts,
  ) {}

  /** Our files of every table version, whether or not they are still on disk. */
  async everLogged(): Promise<AddFile[]> {
    return Array.from((await this.logged()).values(), ({ file }) => file).filter(sourceOf);
  }

  async stateOf(file: AddFile): Promise<State> {
    const path = this.table.pathOf(file);
    const found = await ifPresent(sha256OfFile(path));
    if (found === null) return "missing";
    if (hashOf(file) !== undefined) return found === hashOf(file) ? "sound" : "damaged";

    return this.parts.inScratch(async (scratchDir) => {
      const made = await this.makeAgain(file, sourceOf(file), scratchDir);
      if (!made) return "unproven";
      if (made.sha256 === found) return "sound";
      // The same rows can be encoded in more than one way, but hardly at the same size.
      if (made.size === file.size) return "damaged";
      const input = { paths: [path, made.path] as [string, string], columns: [...FOLDER_COLUMNS, ...made.columns] };
      return (await this.parts.threads.run("haveSameRows", input)) ? "sound" : "damaged";
    });
  }

  /** For whatever is about to use a file's rows. */
  async assertSound(file: AddFile): Promise<void> {
    // A later commit may have given the file its hash.
    const latest = hashOf(file) === undefined ? ((await this.logged()).get(file.path)?.file ?? file) : file;
    if ((await this.stateOf(latest)) === "sound") return;
    await this.parts.damage.add(labelOf(file));
    throw damagedFile(labelOf(file));
  }

  /** The rows of a file that the history has lost, in `scratchDir`. Null for any other file, and in a purged stack. */
  async standInFor(file: AddFile, scratchDir: string): Promise<string | null> {
    if (this.isPurged || (await this.table.isPresent(file))) return null;
    if ((await this.table.log.head())?.files.has(file.path)) return null;
    return (await this.makeAgain(file, sourceOf(file), scratchDir))?.path ?? null;
  }

  /** The hash to log for a file that has none, once it has been compared with its source. Null if it must be replaced. */
  async prove(file: AddFile, source: PinnedRevision): Promise<string | null> {
    const state = await this.stateOf(file);
    if (state === "damaged") await this.replace(file, source);
    return state === "sound" ? sha256OfFile(this.table.pathOf(file)) : null;
  }

  /** False if a damaged file of the revision is left, because its rows cannot be made again. */
  async repair(revision: PinnedRevision): Promise<boolean> {
    let isMended = true;
    for (const file of (await this.everLogged()).filter((one) => labelOf(one) === revision.label)) {
      if ((await this.stateOf(file)) === "damaged" && !(await this.replace(file, revision))) isMended = false;
    }
    return isMended;
  }

  /**
   * The same bytes go back under the same name, which repairs every table version. Otherwise the file is removed, since
   * a reader had better fail than get wrong values, and the stack job writes a new one if the head needs it.
   */
  private replace(file: AddFile, source: PinnedRevision): Promise<boolean> {
    return this.parts.inScratch(async (scratchDir) => {
      // With no hash to check, an export may have taken the damaged rows.
      if (hashOf(file) === undefined) await this.parts.removeExportsOf(source.label);
      const made = await this.makeAgain(file, source, scratchDir);
      if (!made) return false;
      const isSame = made.size === file.size && made.sha256 === (hashOf(file) ?? made.sha256);
      if (isSame && !this.isPurged) await this.table.putBack(file, made.path);
      else await rm(this.table.pathOf(file), { force: true });
      return true;
    });
  }

  /** Cast as they were when the file was written. Null if that can no longer be done. */
  private async makeAgain(file: AddFile, source: PinnedRevision | null, dir: string): Promise<AlignedFile | null> {
    if (!source) return null;
    const { alignedFiles } = this.parts;
    try {
      if ((await alignedFiles.planDigestOf(source)) === planDigestOf(file))
        return await alignedFiles.withLocalCopy(source, dir);
      const table = (await this.logged()).get(file.path)?.broughtBy;
      if (!table) return null;
      return await alignedFiles.asPlanned(source, fieldsOf(table).map(columnOf), planDigestOf(file), dir);
    } catch (error) {
      if (hasErrorCode(error, "REVISION_FILES_DAMAGED", "REVISION_NOT_IN_TABLE")) return null;
      throw error;
    }
  }

  private async logged(): Promise<Map<string, Logged>> {
    const head = await this.table.log.head();
    if (!head) return new Map();
    if (!this.logs.has(head)) this.logs.set(head, readLogged(this.table, head));
    return this.logs.get(head)!;
  }
}

async function readLogged(table: DeltaTable, head: Snapshot): Promise<Map<string, Logged>> {
  const logged = new Map<string, Logged>();
  let { metadata } = head;
  const note = (file: AddFile): unknown =>
    logged.set(file.path, { broughtBy: { metadata }, ...logged.get(file.path), file });
  for (let version = 0; version <= head.version; version++) {
    for (const { metaData, add } of (await table.log.readCommit(version)) ?? []) {
      metadata = metaData ?? metadata;
      if (add) note(add);
    }
  }
  // Another tool may have removed the commits before a checkpoint.
  head.files.values().forEach(note);
  return logged;
}

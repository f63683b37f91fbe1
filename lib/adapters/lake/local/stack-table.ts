import type { HeldRevision, PinnedRevision, StackedRevision } from "@/lib/adapters/lake/lake";
import type { AlignedFile } from "@/lib/adapters/lake/stack/aligner";
import {
  assertBelong,
  assertLossesAccepted,
  foreignRowsInRetype,
  type SlotRequest,
} from "@/lib/adapters/lake/stack/slot-request";
import { isInSlot, keysOf } from "@/lib/adapters/lake/stack/stack-keys";
import { retypedColumns, stackDefinition } from "@/lib/adapters/lake/stack/stack-schema";
import type { SlotKeys } from "@/lib/core/names/slot-id";
import type { Change } from "@/lib/formats/delta/change";
import { hashOf } from "@/lib/formats/delta/content";
import { partitionFolder, type DeltaTable } from "@/lib/formats/delta/delta-table";
import { fieldsOf, filesOf, type AddFile, type Snapshot } from "@/lib/formats/delta/snapshot";
import type { AlignedFiles } from "./aligned-files";
import type { CheckedFiles } from "./checked-files";
import {
  dictionaryDigestOf,
  labelOf,
  lossesOf,
  newStackFile,
  planDigestOf,
  sourceOf,
  stackedRevisionOf,
  withDigests,
} from "./stack-file";

/** A revision that the stack is to hold, and the file that holds it now. */
type Wanted = { revision: PinnedRevision; held: AddFile | undefined };

/** What brings a wanted revision up to date. */
type Update = { retagged: AddFile } | (Wanted & { aligned: AlignedFile });

/** One of the two global tables. */
export class StackTable {
  constructor(
    readonly table: DeltaTable,
    readonly files: CheckedFiles,
    private readonly alignedFiles: AlignedFiles,
  ) {}

  /** The head, of a table that is created if need be. */
  open(): Promise<Snapshot> {
    return this.table.transact((head) =>
      head ? null : { operation: "CREATE TABLE", note: "", definition: stackDefinition(this.alignedFiles.dictionary) },
    );
  }

  async contents(): Promise<HeldRevision[]> {
    const files = filesOf(await this.open());
    return Promise.all(
      files.map(async (file) => ({
        ...stackedRevisionOf(file),
        isPresent: hashOf(file) !== undefined && (await this.table.isPresent(file)),
      })),
    );
  }

  async replaceSlot(request: SlotRequest): Promise<StackedRevision[]> {
    const { slot, revisions, beforeCommit } = request;
    assertBelong(revisions, slot);
    const opened = await this.open();
    const head = await this.table.transact(async (head) => {
      const change = await this.plan(head ?? opened, request);
      if (change) await beforeCommit?.();
      return change;
    });
    return filesIn(head, slot).map(stackedRevisionOf);
  }

  private async plan(head: Snapshot, request: SlotRequest): Promise<Change | null> {
    const { slot, revisions, scratchDir } = request;
    const { dictionary } = this.alignedFiles;
    const inSlot = filesIn(head, slot);
    const wanted = revisions.map((revision) => ({
      revision,
      held: inSlot.find((file) => labelOf(file) === revision.label),
    }));
    const leaving = inSlot.filter((file) => !wanted.some(({ held }) => held === file));
    const commit = {
      operation: "WRITE",
      note: [slot.country, slot.year, slot.quarter].filter(Boolean).join("-"),
      tidy: partitionFolder({ countrycode: slot.country, year: String(slot.year) }),
    } as const;
    // A restriction comes this way, and must succeed whatever has become of the survey tables or the dictionary.
    if (leaving.length > 0 && wanted.every(({ held }) => held)) return { ...commit, remove: leaving };

    const updates = await this.update(wanted, scratchDir);
    if (updates.length === 0) return null;

    const current = fieldsOf(head);
    const older = (): AddFile[] =>
      filesOf(head).filter((file) => dictionaryDigestOf(file) !== dictionary.digest && !inSlot.includes(file));
    const retyped = retypedColumns(dictionary, current);
    if (retyped.length > 0) updates.push(...(await this.carryAlong(older(), retyped, request)));

    const written = updates.filter((update) => "aligned" in update);
    return {
      ...commit,
      definition: stackDefinition(dictionary, {
        current,
        incoming: written.flatMap(({ aligned }) => aligned.columns),
        hasOlderFiles: () => retyped.length === 0 && older().length > 0,
      }),
      remove: [...leaving, ...written.flatMap(({ held }) => held ?? [])],
      add: written.map(({ revision, aligned }) => newStackFile(revision, aligned, head.version + 1)),
      addAgain: updates.flatMap((update) => ("retagged" in update ? update.retagged : [])),
    };
  }

  private async update(wanted: readonly Wanted[], scratchDir: string): Promise<Update[]> {
    const { digest } = this.alignedFiles.dictionary;
    const updates: Update[] = [];
    for (const { revision, held } of wanted) {
      if (held && sourceOf(held)?.tableVersion === revision.tableVersion && (await this.table.isPresent(held))) {
        if (dictionaryDigestOf(held) === digest && hashOf(held) !== undefined) continue;
        // The file can stay if the dictionary changed in nothing that this survey has.
        const isCastAlike = planDigestOf(held) === (await this.alignedFiles.planDigestOf(revision));
        const sha256 = isCastAlike && (hashOf(held) ?? (await this.files.prove(held, revision)));
        if (sha256) {
          updates.push({ retagged: withDigests(held, digest, sha256) });
          continue;
        }
      }
      updates.push({ revision, held, aligned: await this.alignedFiles.withLocalCopy(revision, scratchDir) });
    }
    return updates;
  }

  /** Readers fail on a file whose column is not of the table's type, so a new type comes to all slots at once. */
  private async carryAlong(files: AddFile[], retyped: string[], request: SlotRequest): Promise<Update[]> {
    const wanted = files.map((held) => {
      const revision = sourceOf(held);
      if (revision) return { revision, held };
      throw foreignRowsInRetype(this.table.name, retyped);
    });
    const updates = await this.update(wanted, request.scratchDir);
    const restacked = updates
      .filter((update) => "aligned" in update)
      .map(({ revision, held, aligned }) => ({
        label: revision.label,
        before: held ? lossesOf(held) : [],
        after: aligned.fit.losses,
      }));
    assertLossesAccepted(this.table.name, retyped, restacked, request.lossesAccepted);
    return updates;
  }
}

type Folder = ReadonlyMap<string, AddFile>;

const knownCountries = new WeakMap<Folder, Set<string | null | undefined>>();

/** By the log and not by the folder's name, since another tool may put a file anywhere. */
function holdsCountry(folder: Folder, country: string): boolean {
  const countries =
    knownCountries.get(folder) ?? new Set([...folder.values()].map((file) => file.partitionValues.countrycode));
  knownCountries.set(folder, countries);
  return countries.has(country);
}

const filesIn = ({ files }: Snapshot, slot: SlotKeys): AddFile[] =>
  [...files.folders.values()]
    .filter((folder) => holdsCountry(folder, slot.country))
    .flatMap((folder) => [...folder.values()])
    .filter(({ partitionValues }) => isInSlot(keysOf(partitionValues), slot));

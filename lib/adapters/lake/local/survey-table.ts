import type { PinnedRevision, TableDescription, TableVersion } from "@/lib/adapters/lake/lake";
import { REVISION_TAG } from "@/lib/adapters/lake/stack/revision-marks";
import type { Conversion } from "@/lib/adapters/lake/survey/conversion";
import { filesDamaged, notInTable } from "@/lib/adapters/lake/survey/refusals";
import type { Warning } from "@/lib/base/errors";
import type { Definition } from "@/lib/formats/delta/change";
import { holds, isIntact, overwrite, withProperties } from "@/lib/formats/delta/content";
import type { DeltaTable } from "@/lib/formats/delta/delta-table";
import { fieldsOf, filesOf, rowsOf, type Snapshot } from "@/lib/formats/delta/snapshot";
import type { DamageNotes } from "./damage-notes";

const WARNINGS = "gld.warnings";

/** The one revision that all of a version's files belong to. */
function labelOf(snapshot: Snapshot): string | null {
  const labels = new Set(filesOf(snapshot).map(({ tags }) => tags?.[REVISION_TAG]));
  return labels.size === 1 ? ([...labels][0] ?? null) : null;
}

export const warningsOf = ({ metadata }: Snapshot): Warning[] =>
  JSON.parse(metadata.configuration[WARNINGS] ?? "[]") as Warning[];

/** The warnings are kept with the table, for a retry that adopts the commit without reading the file. */
const definitionOf = ({ definition, warnings }: Conversion): Definition =>
  withProperties(definition, warnings.length > 0 ? { [WARNINGS]: JSON.stringify(warnings) } : {});

/** A survey's table, in which each version is one revision. */
export class SurveyTable {
  constructor(
    private readonly table: DeltaTable,
    private readonly damage: DamageNotes,
  ) {}

  /** The version that last loaded the revision, if its files are still as they were written. */
  async findLoaded(label: string): Promise<Snapshot | null> {
    const snapshot = await this.lastLoad(label, await this.table.log.head());
    return snapshot && (await isIntact(this.table, snapshot)) ? snapshot : null;
  }

  private async lastLoad(label: string, head: Snapshot | null): Promise<Snapshot | null> {
    const version = head?.transactions.get(label);
    if (!head || version === undefined) return null;
    const snapshot = version === head.version ? head : await this.table.log.at(version);
    return snapshot && labelOf(snapshot) === label ? snapshot : null;
  }

  /**
   * Returns the version that holds the conversion: a new one, or an earlier one that was the same to the byte. That one
   * gets its files back if they have been lost or damaged.
   */
  async commit(label: string, conversion: Conversion): Promise<Snapshot> {
    const content = { definition: definitionOf(conversion), files: conversion.files };
    let same: Snapshot | null = null;
    const head = await this.table.transact(async (head) => {
      const earlier = await this.lastLoad(label, head);
      same = earlier && holds(earlier, content) ? earlier : null;
      if (!same) return { ...overwrite(head, content, label, { [REVISION_TAG]: label }), transactionId: label };
      if (!(await isIntact(this.table, same))) {
        for (const [i, file] of filesOf(same).entries()) await this.table.putBack(file, content.files[i]!.path);
      }
      return null;
    });
    return same ?? head;
  }

  /** Refuses a version that holds anything but this revision: stacking it would stack another version's rows. */
  async pinned(revision: PinnedRevision): Promise<Snapshot> {
    const snapshot = await this.table.log.at(revision.tableVersion);
    if (snapshot?.version === revision.tableVersion && labelOf(snapshot) === revision.label) return snapshot;
    await this.damage.add(revision.label);
    throw notInTable(this.table.name, revision);
  }

  /** The revision's files, checked against the hashes in the log. */
  async readablePaths(label: string, snapshot: Snapshot): Promise<string[]> {
    if (await isIntact(this.table, snapshot)) return filesOf(snapshot).map((file) => this.table.pathOf(file));
    await this.damage.add(label);
    throw filesDamaged(this.table.name, snapshot.version);
  }

  async restoreHead(revision: PinnedRevision): Promise<void> {
    // Every daily job asks this of every table, and nearly always finds it so.
    const latest = await this.table.log.head();
    if (latest?.version === revision.tableVersion && labelOf(latest) === revision.label) return;

    const pinned = await this.pinned(revision);
    const properties = Object.entries(pinned.metadata.configuration).filter(([key]) => key.startsWith("gld."));
    const definition = {
      fields: fieldsOf(pinned),
      description: pinned.metadata.description ?? undefined,
      properties: Object.fromEntries(properties),
    };
    await this.table.transact(async (head) => {
      const remove = filesOf(head).filter(({ path }) => !pinned.files.has(path));
      const addAgain = filesOf(pinned).filter(({ path }) => !head?.files.has(path));
      if (remove.length === 0 && addAgain.length === 0) return null;
      await this.readablePaths(revision.label, pinned);
      return { operation: "RESTORE", note: revision.label, definition, remove, addAgain };
    });
  }

  async describe(): Promise<TableDescription> {
    const head = await this.table.log.head();
    const versions: TableVersion[] = [];
    for await (const snapshot of this.table.log.history()) versions.push(await this.describeVersion(snapshot));
    const last = versions.at(-1);
    return { versions, head: head && (last?.version === head.version ? last : await this.describeVersion(head)) };
  }

  private async describeVersion(snapshot: Snapshot): Promise<TableVersion> {
    const files = filesOf(snapshot);
    return {
      version: snapshot.version,
      label: labelOf(snapshot),
      rows: files.reduce((sum, file) => sum + rowsOf(file), 0),
      filesPresent: await isIntact(this.table, snapshot),
    };
  }
}

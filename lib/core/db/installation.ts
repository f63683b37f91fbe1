import { refusal, type CuratorError } from "@/lib/base/errors";
import { stackTables } from "@/lib/core/names/table-names";
import { liveWorkers } from "@/lib/core/runs/workers";
import { inTurn } from "./change";
import type { Db, Tx } from "./client";
import { readSetting, writeSetting, type Setting } from "./settings";

export type Installation = NonNullable<Setting<"installation">>;

export type Newcomer = Installation & {
  worker: string;
  /** Whether everything that its jobs write is somewhere that other machines can reach. */
  sharesNoDisk: boolean;
  /** Whether the database is a server's, and not inside the data folder. */
  sharesDatabase: boolean;
  hasLocalTables: boolean;
  isRestoring: boolean;
};

/**
 * Admits a process to the database, or refuses it. With the wrong lake, a purge would be "verified" on empty tables;
 * with the wrong library, every version would be missing; with an empty database, the stacks would be emptied.
 */
export function joinInstallation(db: Db, newcomer: Newcomer): Promise<void> {
  const { folder, library, lake, openSchema, destination } = newcomer;
  return inTurn(db, async (tx) => {
    // Its jobs would put back rows that have been restricted since the backup.
    if (!newcomer.isRestoring && (await readSetting(tx, "restore"))) {
      const message = "A restore of this database was not finished, so it cannot be used.";
      throw refusal("RESTORE_UNFINISHED", message, 'Run "gld-curator restore" again.');
    }
    const known = await readSetting(tx, "installation");
    if (known) await assertMayJoin(tx, known, newcomer);
    else if (newcomer.hasLocalTables) {
      throw refusal(
        "OTHER_DATABASE",
        `${folder.path} has tables, but this database has none of the decisions that made them.`,
        'Use the database that it was made with, or "gld-curator restore" a backup of that database.',
      );
    }
    const first = known && known.folder.id !== folder.id ? known.folder : folder;
    await writeSetting(tx, "installation", { folder: first, library, lake, openSchema, destination });
    // Marks the tables that this database writes, so that another installation does not take them for its own.
    await tx.note.createMany({
      data: { owner: "lake", key: "installation", value: JSON.stringify(first.id) },
      skipDuplicates: true,
    });
  });
}

async function assertMayJoin(tx: Tx, known: Installation, newcomer: Newcomer): Promise<void> {
  const isFirstFolder = known.folder.id === newcomer.folder.id;
  if (!isFirstFolder && !newcomer.sharesNoDisk) {
    throw refusal(
      "OTHER_DATA_FOLDER",
      `This database belongs to the data folder ${known.folder.path}, not to ${newcomer.folder.path}.`,
      "Give that one as --data. Data folders can share a database only with both Databricks and the Metadata Editor.",
    );
  }
  const other = (await liveWorkers(tx)).find(({ id }) => id !== newcomer.worker);
  // A copy has its original's id and tables of its own, so it would take the runs and purge the wrong lake.
  if (other && newcomer.sharesDatabase && !newcomer.sharesNoDisk) {
    throw refusal(
      "ALREADY_SERVING",
      `This database is in use by the server of ${other.id}, and a copy of its data folder cannot run at the same time.`,
      "Use that server. If it stopped a moment ago, try again in a minute.",
    );
  }
  if (other && known.lake !== null) assertSame(known, newcomer);

  // Until something has been ingested, a mistyped setting can simply be corrected.
  if (!(await tx.revision.findFirst({ select: { id: true } }))) return;
  if (known.lake !== newcomer.lake) throw otherLake(known, newcomer);
  // No purge would reach a stack that is left behind in a schema that more people can read.
  if (known.openSchema !== newcomer.openSchema && (await hasOpenStack(tx, known))) throw otherOpenSchema(known);
  // The first folder refuses another library itself, unless its curator.json has been edited.
  if (!isFirstFolder && !isSameLibrary(known, newcomer)) throw otherLibrary(known, newcomer);
}

/** By the Databricks lake's ledger, which gets its anchor before any row is written. A mistyped schema never has one. */
async function hasOpenStack(tx: Tx, { openSchema }: Installation): Promise<boolean> {
  const key = { startsWith: "ledger ", endsWith: `.${openSchema}.${stackTables.ouo}` };
  const where = { owner: "lake", key, value: { startsWith: '{"anchor":{' } };
  return openSchema !== null && (await tx.note.count({ where })) > 0;
}

/** For a process that would work beside others that are running. */
export function assertSame(running: Installation, ours: Omit<Installation, "folder">): void {
  if (running.lake !== ours.lake) throw otherLake(running, ours);
  if (running.openSchema !== ours.openSchema) throw otherOpenSchema(running);
  if (!isSameLibrary(running, ours)) throw otherLibrary(running, ours);
  if (running.destination.id === ours.destination.id) return;
  throw refusal(
    "OTHER_DESTINATION",
    `A running server or worker sends to the ${running.destination.name}, but this process would use the ${ours.destination.name}.`,
    "Give it the same GLD_EDITOR_URL, GLD_EDITOR_CONNECTION and NADA_API_KEY. To change the catalog, stop them all first.",
  );
}

type Library = Pick<Installation, "library">;

/** SharePoint ignores case. */
const isSameLibrary = (a: Library, b: Library): boolean =>
  a.library.startsWith("https:") ? a.library.toLowerCase() === b.library.toLowerCase() : a.library === b.library;

const otherLibrary = (known: Installation, ours: Library): CuratorError =>
  refusal(
    "OTHER_LIBRARY",
    `This database is for the library ${known.library}, not for ${ours.library}.`,
    `Correct GLD_LIBRARY. If the library has moved, stop every worker, edit curator.json in ${known.folder.path}, and start there first.`,
  );

const otherLake = (known: Installation, ours: Pick<Installation, "lake">): CuratorError =>
  refusal(
    "OTHER_LAKE",
    `This database's tables are in ${known.lake ?? "its data folder"}, not in ${ours.lake ?? "the data folder"}.`,
    "Correct the DATABRICKS_ settings. Another lake needs a database and a data folder of its own.",
  );

const otherOpenSchema = ({ openSchema }: Installation): CuratorError =>
  refusal(
    "OTHER_LAKE",
    `This database's Official Use stack is in ${openSchema ? `the schema ${openSchema}` : "the restricted schema"}.`,
    openSchema
      ? "Set DATABRICKS_OPEN_SCHEMA to that schema."
      : "Unset DATABRICKS_OPEN_SCHEMA, or stop every worker first.",
  );

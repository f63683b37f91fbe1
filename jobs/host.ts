import { closeSync, existsSync, openSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { z } from "zod";
import { destinationOf } from "@/lib/catalog/destination";
import { connect, type Db } from "@/lib/db/client";
import { assertSame, joinInstallation, type Installation } from "@/lib/db/installation";
import { migrate } from "@/lib/db/migrate";
import { installation } from "@/lib/db/settings";
import { retireWorker } from "@/lib/db/workers";
import { log } from "@/lib/log/log";
import { claimDataFolder } from "@/lib/settings/data-folder";
import {
  sampleLibraryIn,
  scratchDirIn,
  sharesNoDisk,
  workerNameOf,
  type LiveSettings,
  type Settings,
} from "@/lib/settings/settings";
import { packageRoot } from "./package-root";

const serverNote = z.object({
  databaseUrl: z.string(),
  port: z.number().nullable(),
  secondPerson: z.boolean(),
  installation,
});
type ServerNote = z.infer<typeof serverNote>;

/** A process's hold on a data folder: either it has the lock and runs everything, or a server or a worker does. */
export type Host = {
  db: Db;
  settings: LiveSettings;
  /** True when another process has the lock, and does the jobs. */
  isAttached: boolean;
  /** That process's port, if it serves pages. */
  serverPort: number | null;
  /** Lets later commands use this process's database and worker rather than wait for the lock. */
  announceServer(port: number | null): Promise<void>;
  /** Queues again the runs that this folder's worker had. Those of workers elsewhere are left alone. */
  retireWorker(): Promise<void>;
  close(): Promise<void>;
};

export async function openHost(settings: Settings, tell: (message: string) => void): Promise<Host> {
  const { dataDir } = settings;
  const { id, library } = claimDataFolder(settings);
  const ours = installationOf({ ...settings, library }, id);
  const noteFile = join(dataDir, "server.json");
  // The system drops these locks when their process ends, however it ends. Byte 0 is the folder's; byte 1 a server's.
  const lockFile = openSync(join(dataDir, "lock"), "a+");

  for (let waited = 0; !tryLock(lockFile, 0, 1); waited++) {
    const server = isServing(dataDir) ? serverNote.parse(JSON.parse(await readFile(noteFile, "utf8"))) : null;
    if (server) {
      closeSync(lockFile);
      assertSame(server.installation, ours);
      return attach({ ...settings, library }, server);
    }
    if (waited === 10) tell(`Waiting for another command that is using ${dataDir}…`);
    await sleep(200);
  }

  await rm(scratchDirIn(dataDir), { recursive: true, force: true });
  await mkdir(scratchDirIn(dataDir));

  const database = settings.databaseUrl
    ? { url: settings.databaseUrl, close: async () => {} }
    : await embed(dataDir, tell);
  const db = connect(database.url);
  const worker = workerNameOf(settings);
  const retire = (): Promise<void> => retireWorker(db, sharesNoDisk(settings) ? worker : "all");
  async function close(): Promise<void> {
    await rm(noteFile, { force: true });
    await db.$disconnect();
    await database.close();
    closeSync(lockFile);
  }

  try {
    await migrate(database.url, join(packageRoot, "prisma/migrations"));
    const hasLocalTables = existsSync(join(dataDir, "lake"));
    await joinInstallation(db, { ...ours, worker, sharesNoDisk: sharesNoDisk(settings), hasLocalTables });
    if (library === sampleLibraryIn(dataDir) && !existsSync(library)) await makeSample(dataDir, tell);
    await retire();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    db,
    settings: { ...settings, library, databaseUrl: database.url },
    isAttached: false,
    serverPort: null,
    async announceServer(port) {
      const note: ServerNote = {
        databaseUrl: database.url,
        port,
        secondPerson: settings.secondPerson,
        installation: ours,
      };
      await writeFile(noteFile, JSON.stringify(note), { mode: 0o600 });
      while (!tryLock(lockFile, 1, 1)) await sleep(10);
    },
    retireWorker: retire,
    async close() {
      // If this fails, the leases run out instead.
      await retire().catch((err: unknown) => log.warn({ err }, "The unfinished runs could not be handed back"));
      await close();
    },
  };
}

function installationOf(settings: Settings & { library: string }, folderId: string): Installation {
  const { dataDir, library, databricks } = settings;
  const { id, name } = destinationOf(settings);
  const lake =
    databricks && `${databricks.catalog}.${databricks.schema} (volume ${databricks.volume}) at ${databricks.host}`;
  const openSchema = databricks && databricks.openSchema !== databricks.schema ? databricks.openSchema : null;
  return { folder: { id: folderId, path: dataDir }, library, lake, openSchema, destination: { id, name } };
}

function isServing(dataDir: string): boolean {
  const probe = openSync(join(dataDir, "lock"), "r");
  try {
    return !tryLock(probe, 1, 1, { shared: true });
  } finally {
    closeSync(probe);
  }
}

function attach(settings: Settings & { library: string }, server: ServerNote): Host {
  const db = connect(server.databaseUrl);
  return {
    db,
    settings: {
      ...settings,
      databaseUrl: server.databaseUrl,
      secondPerson: settings.secondPerson || server.secondPerson,
    },
    isAttached: true,
    serverPort: server.port,
    announceServer: () => Promise.reject(new Error("Another process is the server.")),
    retireWorker: () => Promise.reject(new Error("Another process has the worker.")),
    close: () => db.$disconnect(),
  };
}

async function embed(
  dataDir: string,
  tell: (message: string) => void,
): Promise<{ url: string; close(): Promise<void> }> {
  const folder = join(dataDir, "database");
  if (!existsSync(folder)) tell(`Creating the database in ${dataDir}…`);
  const { startEmbeddedDatabase } = await import("@/lib/db/embedded/embedded-database");
  return startEmbeddedDatabase(folder);
}

async function makeSample(dataDir: string, tell: (message: string) => void): Promise<void> {
  tell("No library was given, so a synthetic sample is being made.");
  const { writeSampleLibrary } = await import("@/lib/sample/sample-library");
  const unfinished = join(scratchDirIn(dataDir), "sample");
  await writeSampleLibrary(unfinished);
  await rename(unfinished, sampleLibraryIn(dataDir));
}

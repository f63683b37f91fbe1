import { closeSync, existsSync, openSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { z } from "zod";
import { inTurn } from "@/lib/db/change";
import { connect, type Db } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { requeueAbandoned } from "@/lib/db/runs";
import { readSetting, writeSetting } from "@/lib/db/settings";
import { refusal } from "@/lib/errors/curator-error";
import { claimDataFolder } from "@/lib/settings/data-folder";
import { sampleLibraryIn, scratchDirIn, type LiveSettings, type Settings } from "@/lib/settings/settings";
import { packageRoot } from "./package-root";

const serverNote = z.object({ databaseUrl: z.string(), port: z.number(), secondPerson: z.boolean() });
type ServerNote = z.infer<typeof serverNote>;

/** A process's hold on a data folder: either it has the lock and runs everything, or a server does. */
export type Host = {
  db: Db;
  settings: LiveSettings;
  /** The running server's port, or null when this process has the lock. */
  serverPort: number | null;
  /** Lets later commands use this process's database and worker rather than wait for the lock. */
  announceServer(port: number): Promise<void>;
  close(): Promise<void>;
};

export async function openHost(settings: Settings, tell: (message: string) => void): Promise<Host> {
  const { dataDir } = settings;
  const { id, library } = claimDataFolder(settings);
  const noteFile = join(dataDir, "server.json");
  // The system drops these locks when their process ends, however it ends. Byte 0 is the folder's; byte 1 a server's.
  const lockFile = openSync(join(dataDir, "lock"), "a+");

  for (let waited = 0; !tryLock(lockFile, 0, 1); waited++) {
    const server = isServing(dataDir) ? serverNote.parse(JSON.parse(await readFile(noteFile, "utf8"))) : null;
    if (server) {
      closeSync(lockFile);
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
  async function close(): Promise<void> {
    await rm(noteFile, { force: true });
    await db.$disconnect();
    await database.close();
    closeSync(lockFile);
  }

  try {
    await migrate(database.url, join(packageRoot, "prisma/migrations"));
    await pair(db, id, dataDir);
    if (library === sampleLibraryIn(dataDir) && !existsSync(library)) await makeSample(dataDir, tell);
    await db.worker.deleteMany();
    await requeueAbandoned(db, "all");
  } catch (error) {
    await close();
    throw error;
  }

  return {
    db,
    settings: { ...settings, library, databaseUrl: database.url },
    serverPort: null,
    async announceServer(port) {
      const note: ServerNote = { databaseUrl: database.url, port, secondPerson: settings.secondPerson };
      await writeFile(noteFile, JSON.stringify(note), { mode: 0o600 });
      while (!tryLock(lockFile, 1, 1)) await sleep(10);
    },
    close,
  };
}

/** With the wrong folder, a purge would be "verified" on an empty lake; with an empty database, the stacks would be emptied. */
function pair(db: Db, id: string, dataDir: string): Promise<void> {
  return inTurn(db, async (tx) => {
    const paired = await readSetting(tx, "data-folder");
    if (paired?.id === id) return;
    if (paired)
      throw refusal(
        "OTHER_DATA_FOLDER",
        `This database belongs to the data folder ${paired.path}, not to ${dataDir}.`,
        "Give that one as --data.",
      );
    if (existsSync(join(dataDir, "lake"))) {
      throw refusal(
        "OTHER_DATABASE",
        `${dataDir} has tables, but this database has none of the decisions behind them.`,
        "Use the database that it was made with.",
      );
    }
    await writeSetting(tx, "data-folder", { id, path: dataDir });
  });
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
    serverPort: server.port,
    announceServer: () => Promise.reject(new Error("Another process is the server.")),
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

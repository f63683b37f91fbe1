import { closeSync, existsSync, openSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { z } from "zod";
import { removeAllLeftovers } from "@/lib/adapters/lake/local/leftovers";
import { emptyFolder } from "@/lib/base/disk";
import { isLocked, LOCKS } from "@/lib/base/folder-locks";
import { log } from "@/lib/base/log";
import { migrationsDir } from "@/lib/base/package-root";
import { connect, type Db } from "@/lib/core/db/client";
import { assertSame, joinInstallation, type Installation } from "@/lib/core/db/installation";
import { migrate } from "@/lib/core/db/migrate";
import { installation } from "@/lib/core/db/settings";
import type { Interruption } from "@/lib/core/runs/runs";
import { retireWorker } from "@/lib/core/runs/workers";
import { lakeAddressOf } from "@/lib/core/settings/adapters";
import { claimDataFolder, lakeDirIn, stagingDirIn, type Claim } from "@/lib/core/settings/data-folder";
import { destinationOf } from "@/lib/core/settings/destination";
import {
  sampleLibraryIn,
  scratchDirIn,
  sharesNoDisk,
  workerNameOf,
  type LiveSettings,
  type Settings,
} from "@/lib/core/settings/settings";
import { keepLakeMark } from "@/lib/features/backup/lake-mark";
import type { Opened } from "@/lib/features/backup/replace-database";
import { embedDatabase, makeSample } from "./embedded-parts";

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
  /** For children to inherit, so that the folder stays locked for as long as any of them could write to it. */
  lockFile: number | "ignore";
  /** Clears up after this folder's worker has died. Queues its runs again, and says how many it had. */
  retireWorker(): Promise<number>;
  close(): Promise<void>;
};

/** A restore replaces the database once it is open and locked, and before this process joins it. */
export type Restore = (opened: Opened) => Promise<void>;

export async function openHost(settings: Settings, tell: (message: string) => void, restore?: Restore): Promise<Host> {
  const { dataDir } = settings;
  const onArrival = claimDataFolder(settings);
  const noteFile = join(dataDir, "server.json");
  const lockFile = openSync(join(dataDir, LOCKS.folder), "a+");

  for (let waited = 0; !tryLock(lockFile); waited++) {
    const server = isLocked(dataDir, "server") ? serverNote.parse(JSON.parse(await readFile(noteFile, "utf8"))) : null;
    if (server) {
      closeSync(lockFile);
      assertSame(server.installation, installationOf(settings, onArrival));
      return attach({ ...settings, library: onArrival.library }, server);
    }
    if (waited === 10) tell(`Waiting for another command that is using ${dataDir}…`);
    await sleep(200);
  }

  // Whoever had the lock may have tied the folder to a library or a database meanwhile.
  const claim = claimDataFolder(settings);
  const { library } = claim;
  const ours = installationOf(settings, claim);
  await emptyScratch(dataDir);
  const serverLock = openSync(join(dataDir, LOCKS.server), "a+");
  const database = settings.databaseUrl
    ? { url: settings.databaseUrl, close: async () => {} }
    : await embedDatabase(dataDir, tell);
  const db = connect(database.url);
  const worker = workerNameOf(settings);
  async function retire(by: Interruption): Promise<number> {
    // The leases go last, since they are the sign that something was cut off.
    if ((await db.lease.count()) > 0)
      await removeAllLeftovers(dataDir).catch((err: unknown) => log.warn({ err }, "The lake could not be tidied"));
    const runs = await retireWorker(db, sharesNoDisk(settings) ? worker : "all", by);
    if (runs > 0) await emptyScratch(dataDir);
    return runs;
  }
  async function close(): Promise<void> {
    closeSync(serverLock);
    await rm(noteFile, { force: true });
    await db.$disconnect();
    await database.close();
    closeSync(lockFile);
  }

  try {
    await migrate(database.url, migrationsDir);
    const isRestoring = restore !== undefined;
    // Until a version has been found, a mistyped library can simply be corrected.
    if (claim.otherLibrary && (isRestoring || (await db.version.count()) > 0)) throw claim.otherLibrary;
    const sharing = { sharesNoDisk: sharesNoDisk(settings), sharesDatabase: Boolean(settings.databaseUrl) };
    await restore?.({ db, url: database.url, settings, ours, worker, ...sharing });
    const hasLocalTables = existsSync(lakeDirIn(dataDir));
    await joinInstallation(db, { ...ours, ...sharing, worker, hasLocalTables, isRestoring });
    claim.remember();
    if (library === sampleLibraryIn(dataDir) && !existsSync(library)) await makeSample(dataDir, tell);
    await retire("crash");
  } catch (error) {
    await close();
    throw error;
  }

  const lakeMark = keepLakeMark(settings);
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
      while (!tryLock(serverLock)) await sleep(10);
      await lakeMark?.renew();
    },
    lockFile,
    retireWorker: () => retire("crash"),
    async close() {
      // If this fails, the leases run out instead.
      await retire("shutdown").catch((err: unknown) =>
        log.warn({ err }, "The unfinished runs could not be handed back"),
      );
      await lakeMark?.remove();
      await close();
    },
  };
}

async function emptyScratch(dataDir: string): Promise<void> {
  await emptyFolder(scratchDirIn(dataDir));
  await emptyFolder(stagingDirIn(dataDir));
}

function installationOf(settings: Settings, { id: folderId, library }: Claim): Installation {
  const { dataDir } = settings;
  const { id, name } = destinationOf(settings);
  return { folder: { id: folderId, path: dataDir }, library, ...lakeAddressOf(settings), destination: { id, name } };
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
    lockFile: "ignore",
    retireWorker: () => Promise.reject(new Error("Another process has the worker.")),
    close: () => db.$disconnect(),
  };
}

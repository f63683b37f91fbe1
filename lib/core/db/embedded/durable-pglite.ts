import fs from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { flush, listFiles } from "@/lib/base/disk";

type OpenFile = { nfd?: number; stream_ops: { fsync?: (file: OpenFile) => number } };
type HostFile = OpenFile & { nfd: number };

// As shipped, PGlite starts PostgreSQL with -F, which turns flushing off.
const startParams = [...PGlite.defaultStartParams.filter((flag) => flag !== "-F"), "-c", "wal_sync_method=fsync"];

/** PGlite in a folder, with every acknowledged commit on disk. The caller holds the data folder's lock. */
export async function openDurablePglite(folder: string): Promise<PGlite> {
  if (!fs.existsSync(folder)) await create(folder);
  const database = await PGlite.create({ dataDir: folder, startParams });

  // Its file system has no fsync either. All host files share one table of operations, so any open one leads to it.
  const [hostFile] = hostFilesOf(database);
  if (!hostFile) throw new Error("PGlite has no open file, so its commits cannot be made durable.");
  hostFile.stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fs.fsyncSync(nfd);
    return 0;
  };
  return database;
}

/** The files on the machine's own disk that it has open. */
export const hostFilesOf = (database: PGlite): HostFile[] =>
  (database.Module.FS as unknown as { streams: (OpenFile | null)[] }).streams.filter(
    (file): file is HostFile => file?.nfd !== undefined,
  );

/** Under another name first, so that an interrupted first start leaves no half-made database. */
async function create(folder: string): Promise<void> {
  const unfinished = `${folder}.new`;
  fs.rmSync(unfinished, { recursive: true, force: true });
  await (await PGlite.create({ dataDir: unfinished })).close();
  for (const path of await listFiles(unfinished)) await flush(join(unfinished, path));
  fs.renameSync(unfinished, folder);
}

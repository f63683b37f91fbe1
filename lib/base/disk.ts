import { createHash } from "node:crypto";
import { constants, createReadStream, readdirSync, type Dirent } from "node:fs";
import { copyFile, link, lstat, mkdir, mkdtemp, open, rm, rmdir, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { hasErrorCode } from "./errors";

/** A new Linux disk comes with this folder, which only root may touch. */
export const DISKS_OWN = "lost+found";

/** Null in place of the error for a path that does not exist. */
export async function ifPresent<T>(operation: Promise<T>): Promise<T | null> {
  try {
    return await operation;
  } catch (error) {
    if (hasErrorCode(error, "ENOENT")) return null;
    throw error;
  }
}

/** For the many small reads of the data folder, where the thread pool costs several times as much as the reading. */
export const readNow = <Found>(read: () => Found): Promise<Found | null> => ifPresent(setImmediate().then(read));

const entriesIn = async (dir: string): Promise<Dirent[]> =>
  (await readNow(() => readdirSync(dir, { withFileTypes: true }))) ?? [];

/** Whether a path is that folder or lies below it, going by the names alone. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Makes a file's bytes, or a folder's list of names, survive a power cut. */
export async function flush(path: string): Promise<void> {
  // Windows flushes only what is open for writing, and cannot flush a folder at all.
  const isWindows = process.platform === "win32";
  if (isWindows && (await stat(path)).isDirectory()) return;
  const handle = await open(path, isWindows ? "r+" : "r");
  await handle.sync().finally(() => handle.close());
}

export async function makeFolderDurably(dir: string): Promise<void> {
  const first = await mkdir(dir, { recursive: true });
  if (first === undefined) return;
  for (let made = dir; made.length >= first.length; made = dirname(made)) await flush(dirname(made));
}

/** For files that are never changed, and so can be shared. Never overwrites. */
export async function linkOrCopy(from: string, to: string): Promise<void> {
  try {
    await link(from, to);
  } catch (error) {
    if (!hasErrorCode(error, "EXDEV", "EPERM", "EMLINK", "ENOTSUP", "ENOSYS")) throw error;
    await copyFile(from, to, constants.COPYFILE_EXCL);
  }
}

/** At most the first `length` bytes, so that a file of any size is safe to open. */
export const readStart = (path: string, length: number): Promise<Buffer> =>
  buffer(createReadStream(path, { end: length - 1 }));

/** Through one buffer: a stream allocates one for each chunk, and collecting them costs more than the hash. */
export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  const handle = await open(path);
  try {
    const buffer = Buffer.allocUnsafe(Math.min((await handle.stat()).size + 1, 1 << 20));
    for (let count; (count = (await handle.read(buffer, 0, buffer.length)).bytesRead) > 0;) {
      hash.update(buffer.subarray(0, count));
    }
  } finally {
    await handle.close();
  }
  return hash.digest("hex");
}

/** Everything but folders, relative to `root` and with "/". Links are listed and not followed. */
export async function listFiles(root: string, under = ""): Promise<string[]> {
  const entries = await entriesIn(join(root, under));
  const lists = entries.map(async (entry) => {
    const path = under === "" ? entry.name : `${under}/${entry.name}`;
    return entry.isDirectory() ? listFiles(root, path) : [path];
  });
  return (await Promise.all(lists)).flat();
}

/** Unlinks the files, and then the folders below `root` that this leaves empty. */
export async function removeFiles(root: string, paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    await rm(join(root, path), { force: true });
    let dir = dirname(join(root, path));
    while (dir.startsWith(root + sep) && (await removeIfEmpty(dir))) dir = dirname(dir);
  }
}

/** True if `dir` itself is gone. */
export async function removeEmptyFolders(dir: string): Promise<boolean> {
  const entries = await entriesIn(dir);
  const gone = await Promise.all(
    entries.map(async (entry) => entry.isDirectory() && removeEmptyFolders(join(dir, entry.name))),
  );
  return gone.every(Boolean) && removeIfEmpty(dir);
}

export async function removeIfEmpty(dir: string): Promise<boolean> {
  try {
    await ifPresent(rmdir(dir));
    return true;
  } catch (error) {
    if (hasErrorCode(error, "ENOTEMPTY", "EEXIST")) return false;
    throw error;
  }
}

/** Leaves an empty folder there. The folder itself stays, since it may be a mounted disk. A link is not followed. */
export async function emptyFolder(dir: string): Promise<void> {
  if (!(await ifPresent(lstat(dir)))?.isDirectory()) await rm(dir, { force: true });
  await mkdir(dir, { recursive: true });
  for (const { name } of await entriesIn(dir))
    if (name !== DISKS_OWN) await rm(join(dir, name), { recursive: true, force: true, maxRetries: 3 });
}

/** Runs `work` with a new folder whose path starts with `prefix`, and removes the folder whatever happens. */
export async function withScratch<T>(prefix: string, work: (dir: string) => Promise<T>): Promise<T> {
  await mkdir(dirname(prefix), { recursive: true });
  const dir = await mkdtemp(prefix);
  try {
    return await work(dir);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

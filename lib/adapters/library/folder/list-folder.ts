import type { BigIntStats, Dirent } from "node:fs";
import { lstat, readdir, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { requireListable } from "@/lib/adapters/library/item-limit";
import { batchesOf } from "@/lib/base/collections";
import { ifPresent } from "@/lib/base/disk";
import { CuratorError } from "@/lib/base/errors";
import { foldersAbove, LIBRARY_UNREACHABLE, type LibraryListing } from "@/lib/core/library-file";
import { locate, namesBeside, reasonOf, tokenOf } from "./paths";

const entriesOf = (folder: string): Promise<Dirent[]> => readdir(folder, { withFileTypes: true });

/** What is left out of a listing counts as deleted, so whatever is in doubt is listed as unreadable, or fails it. */
export async function listFolder(root: string, under: string): Promise<LibraryListing> {
  const top = await entriesOf(root).catch((cause: unknown) => Promise.reject(unreachable(root, cause)));
  const listing: LibraryListing = { files: [], folders: foldersAbove(under), unreadable: [] };
  let found = 0;

  async function visit(path: string, isFolder: boolean): Promise<void> {
    const entries = await (isFolder ? open(path) : look(path)).catch((error) => passOver(path, error));
    await visitAll(`${path}/`, entries);
  }

  /** A few at a time, or most of the library would be waiting in memory for its turn. */
  async function visitAll(prefix: string, entries: Dirent[]): Promise<void> {
    requireListable((found += entries.length));
    for (const batch of batchesOf(entries, 3))
      await Promise.all(batch.map((entry) => visit(prefix + entry.name, entry.isDirectory())));
  }

  async function open(path: string): Promise<Dirent[]> {
    const entries = await entriesOf(join(root, path));
    listing.folders.push(path);
    return entries;
  }

  async function look(path: string): Promise<Dirent[]> {
    const own = await lstat(join(root, path), { bigint: true });
    const stats = own.isSymbolicLink() ? await linkedFile(root, path) : own;
    if (stats.isDirectory()) return open(path);
    if (!stats.isFile()) throw new Error("it is a pipe, a socket or a device, and not a file");
    listing.files.push({ id: path, path, size: Number(stats.size), token: tokenOf(stats) });
    return [];
  }

  async function passOver(path: string, error: unknown): Promise<Dirent[]> {
    const isStillThere = (await namesBeside(root, path)).includes(posix.basename(path));
    if (isStillThere) listing.unreadable.push({ path, reason: reasonOf(error) });
    return [];
  }

  if (under === "") await visitAll("", top);
  else if (await isReachedByFolders(root, under)) await visit(under, true);
  return listing;
}

async function linkedFile(root: string, path: string): Promise<BigIntStats> {
  // One that leads nowhere, or round in a loop, has no place either.
  const target = await locate(root, path).catch(() => null);
  const stats = target === null ? null : await stat(target, { bigint: true });
  if (stats?.isFile()) return stats;
  throw new Error("it is a link, and only links to files inside the library are followed");
}

/** As a listing of the whole library would reach it, with no link on the way. */
async function isReachedByFolders(root: string, under: string): Promise<boolean> {
  for (const path of [...foldersAbove(under), under]) {
    if (!(await ifPresent(lstat(join(root, path))))?.isDirectory()) return false;
  }
  return true;
}

const unreachable = (root: string, cause: unknown): CuratorError =>
  new CuratorError(LIBRARY_UNREACHABLE, {
    message: `The library ${root} cannot be opened. Nothing was changed.`,
    nextStep: "Check that the folder is there and readable, then run the daily job again.",
    cause,
  });

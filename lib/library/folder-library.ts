import type { BigIntStats } from "node:fs";
import { lstat, readdir, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, posix, relative } from "node:path";
import pLimit from "p-limit";
import { CuratorError, hasErrorCode } from "@/lib/errors/curator-error";
import type { LibraryFile, LibraryListing } from "@/lib/text/library-file";
import type { Library } from "./library";

// The change time catches a replacement that kept the size and the modification time.
const tokenOf = (stats: BigIntStats): string => `${stats.size}-${stats.mtimeNs}-${stats.ctimeNs}`;

export function folderLibrary(root: string): Library {
  /** Where a path really is, or null if links lead out of the library. */
  async function locate(path: string): Promise<string | null> {
    const [real, realRoot] = await Promise.all([realpath(join(root, path)), realpath(root)]);
    const inside = relative(realRoot, real);
    return inside.split(/[\\/]/)[0] === ".." || isAbsolute(inside) ? null : real;
  }

  async function list(under = ""): Promise<LibraryListing> {
    await readdir(root).catch((cause: unknown) => Promise.reject(unreachable(root, cause)));
    const listing: LibraryListing = { files: [], folders: [], unreadable: [] };
    const limit = pLimit(16);

    async function visit(path: string): Promise<void> {
      const names = await limit(() => look(path)).catch((error: unknown) => {
        // Something removed while we were listing is simply not there.
        if (!hasErrorCode(error, "ENOENT")) listing.unreadable.push({ path, reason: reasonOf(error) });
        return [];
      });
      await Promise.all(names.map((name) => visit(posix.join(path, name))));
    }

    async function look(path: string): Promise<string[]> {
      let stats = await (path ? lstat : stat)(join(root, path), { bigint: true });
      if (stats.isSymbolicLink()) {
        const target = await locate(path);
        const linked = target === null ? null : await stat(target, { bigint: true });
        if (!linked?.isFile()) throw new Error("it is a link, and only links to files inside the library are followed");
        stats = linked;
      }
      if (stats.isFile()) listing.files.push({ id: path, path, size: Number(stats.size), token: tokenOf(stats) });
      if (!stats.isDirectory()) return [];
      const names = await readdir(join(root, path));
      if (path) listing.folders.push(path);
      return names;
    }

    await visit(under);
    for (let above = posix.dirname(under); above !== "."; above = posix.dirname(above)) listing.folders.push(above);
    return listing;
  }

  async function checked(file: LibraryFile): Promise<string> {
    const path = await locate(file.path).catch(() => null);
    if (path !== null && tokenOf(await stat(path, { bigint: true })) === file.token) return path;
    throw new CuratorError("FILE_CHANGING", {
      message: `${posix.basename(file.path)} changed or vanished while it was being read, so it was not used.`,
      nextStep: "If it is still being copied, let that finish. The next daily job reads it again.",
      transient: true,
    });
  }

  return {
    list,
    async lend(file, read) {
      const path = await checked(file);
      const assertUnchanged = async (): Promise<void> => void (await checked(file));
      // A file that moved under the reader explains any error better than the reader can.
      return read({ path, assertUnchanged }).finally(assertUnchanged);
    },
  };
}

function reasonOf(error: unknown): string {
  if (hasErrorCode(error, "EACCES", "EPERM")) return "permission was denied";
  return error instanceof Error ? error.message : String(error);
}

const unreachable = (root: string, cause: unknown): CuratorError =>
  new CuratorError("LIBRARY_UNREACHABLE", {
    message: `The library ${root} cannot be opened. Nothing was changed.`,
    nextStep: "Check that the folder is there and readable, then run the daily job again.",
    cause,
  });

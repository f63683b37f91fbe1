import type { BigIntStats } from "node:fs";
import { lstat, readdir, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, posix, relative } from "node:path";
import pLimit from "p-limit";
import { CuratorError, hasErrorCode } from "@/lib/errors/curator-error";
import { foldersAbove, type LibraryFile, type LibraryListing } from "@/lib/terms/library-file";
import { counted } from "@/lib/text/format";
import { fileChanging, LIBRARY_UNREACHABLE, type Library } from "./library";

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
    listing.folders.push(...foldersAbove(under));
    return listing;
  }

  async function checked(file: LibraryFile): Promise<string> {
    const path = await locate(file.path).catch(() => null);
    if (path !== null && tokenOf(await stat(path, { bigint: true })) === file.token) return path;
    throw fileChanging(file.path);
  }

  return {
    list,
    async lend(file, read) {
      const path = await checked(file);
      const assertUnchanged = async (): Promise<void> => void (await checked(file));
      // A file that moved under the reader explains any error better than the reader can.
      return read({ path, assertUnchanged }).finally(assertUnchanged);
    },
    async probe() {
      const check = "Library folder";
      const advice = "Check GLD_LIBRARY, and that its drive is mounted.";
      try {
        const { length } = await readdir(root);
        if (length === 0) return [{ check, ok: false, detail: `${root} is empty. ${advice}` }];
        return [{ check, ok: true, detail: `${root} holds ${counted(length, "item")}.` }];
      } catch (error) {
        return [{ check, ok: false, detail: `${root} cannot be opened: ${reasonOf(error)}. ${advice}` }];
      }
    },
  };
}

function reasonOf(error: unknown): string {
  if (hasErrorCode(error, "EACCES", "EPERM")) return "permission was denied";
  if (hasErrorCode(error, "ENOENT", "ENOTDIR")) return "there is no such folder";
  return error instanceof Error ? error.message : String(error);
}

const unreachable = (root: string, cause: unknown): CuratorError =>
  new CuratorError(LIBRARY_UNREACHABLE, {
    message: `The library ${root} cannot be opened. Nothing was changed.`,
    nextStep: "Check that the folder is there and readable, then run the daily job again.",
    cause,
  });

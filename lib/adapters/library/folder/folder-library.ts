import { constants } from "node:fs";
import { open, readdir, stat } from "node:fs/promises";
import type { Library, LocalCopy } from "@/lib/adapters/library/library";
import { counted } from "@/lib/base/format";
import { fileChanging, type LibraryFile } from "@/lib/core/library-file";
import { listFolder } from "./list-folder";
import { locate, namesBeside, reasonOf, tokenOf } from "./paths";

export function folderLibrary(root: string): Library {
  /** Where the file really is, if it is still the one that was listed. */
  async function find(file: LibraryFile): Promise<string> {
    const path = await locate(root, file.path).catch(() => null);
    const stats = path && (await stat(path, { bigint: true }).catch(() => null));
    if (stats && tokenOf(stats) === file.token) return path;
    await namesBeside(root, file.path);
    throw fileChanging(file.path);
  }

  async function withLocalCopy<Result>(file: LibraryFile, read: (copy: LocalCopy) => Promise<Result>): Promise<Result> {
    const found = await find(file);
    const assertUnchanged = async (): Promise<void> => void (await find(file));
    // A file that moved under the reader explains any error better than the reader can.
    return holding(file, found, (path) => read({ path, assertUnchanged })).finally(assertUnchanged);
  }

  return {
    list: (under = "") => listFolder(root, under),
    withLocalCopy,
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

/**
 * Readers open a path for themselves, so on Linux they get that of the open file. A link or a pipe that takes the
 * file's name meanwhile then leads nobody out of the library, and keeps nobody waiting.
 */
async function holding<Result>(
  file: LibraryFile,
  path: string,
  read: (path: string) => Promise<Result>,
): Promise<Result> {
  const handle = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    if (tokenOf(await handle.stat({ bigint: true })) !== file.token) throw fileChanging(file.path);
    return await read(process.platform === "linux" ? `/proc/self/fd/${handle.fd}` : path);
  } finally {
    await handle.close();
  }
}

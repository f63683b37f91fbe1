import type { BigIntStats } from "node:fs";
import { readdir, realpath } from "node:fs/promises";
import { join, posix } from "node:path";
import { isInside } from "@/lib/base/disk";
import { CuratorError, explain, hasErrorCode } from "@/lib/base/errors";
import { LIBRARY_UNREACHABLE } from "@/lib/core/library-file";

// The change time catches a replacement that kept the size and the modification time.
export const tokenOf = (stats: BigIntStats): string => `${stats.size}-${stats.mtimeNs}-${stats.ctimeNs}`;

/** Where a path really is, or null if links lead out of the library. */
export async function locate(root: string, path: string): Promise<string | null> {
  const [real, realRoot] = await Promise.all([realpath(join(root, path)), realpath(root)]);
  return isInside(realRoot, real) ? real : null;
}

/**
 * For a path that was there a moment ago and now fails. If its whole folder has gone or is empty, the fault is not
 * its own, and only a new listing can tell a moved folder from a drive that went away.
 */
export async function namesBeside(root: string, path: string): Promise<string[]> {
  const folder = join(root, posix.dirname(path));
  const names = await readdir(folder).catch(() => []);
  if (names.length > 0) return names;
  throw new CuratorError(LIBRARY_UNREACHABLE, {
    message: `${folder} disappeared while the library was being read.`,
    nextStep: "Check that the library is connected, then run the daily job again.",
    transient: true,
  });
}

export function reasonOf(error: unknown): string {
  if (hasErrorCode(error, "EACCES", "EPERM")) return "permission was denied";
  if (hasErrorCode(error, "ENOENT", "ENOTDIR")) return "there is no such folder";
  return explain(error);
}

import { posix } from "node:path";
import { CuratorError, hasErrorCode, isDiskFull } from "@/lib/base/errors";

/** A file in the library. Paths are relative to its root and use "/". */
export type LibraryFile = {
  /** Stays the same when the file is renamed, where the library can tell. */
  id: string;
  path: string;
  size: number;
  /** Changes whenever the content may have changed. */
  token: string;
};

export type LibraryListing = {
  files: LibraryFile[];
  /** Every folder, empty ones included. */
  folders: string[];
  /** Files and folders that are there but could not be looked into. Nothing below them is listed. */
  unreadable: { path: string; reason: string }[];
};

/** "KEN" and "KEN/KEN_2016_LFS" for "KEN/KEN_2016_LFS/Doc". */
export function foldersAbove(path: string): string[] {
  const names = path.split("/");
  return names.slice(1).map((_, index) => names.slice(0, index + 1).join("/"));
}

/** The code of a failure that is the whole library's, so that trying the next file is no use. */
export const LIBRARY_UNREACHABLE = "LIBRARY_UNREACHABLE";

/** Whether a file could not be read through no fault of its own, and the next would fare no better. */
export const isOutage = (error: unknown): boolean => hasErrorCode(error, LIBRARY_UNREACHABLE) || isDiskFull(error);

export const fileChanging = (path: string): CuratorError =>
  new CuratorError("FILE_CHANGING", {
    message: `${posix.basename(path)} changed or disappeared while it was being read, so it was not used.`,
    nextStep: "If it is still being copied, wait for the copy to finish. The next daily job reads it again.",
    transient: true,
  });

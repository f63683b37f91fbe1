import { posix } from "node:path";
import { CuratorError } from "@/lib/base/errors";
import type { Finding } from "@/lib/base/probe-result";
import type { LibraryFile, LibraryListing } from "@/lib/core/library-file";

export type LocalCopy = {
  path: string;
  /** Throws if the library's file is no longer the one that was listed. */
  assertUnchanged(): Promise<void>;
};

/** The source tree. It is only ever read. */
export interface Library {
  /** Everything, or everything under one folder together with the folders that lead to it. */
  list(under?: string): Promise<LibraryListing>;

  /**
   * Lends the file for the length of `read`, and throws if it changed before or meanwhile.
   * Data files may have to take turns, so never borrow one while holding another.
   */
  lend<Result>(file: LibraryFile, read: (copy: LocalCopy) => Promise<Result>): Promise<Result>;

  probe(): Promise<Finding[]>;
}

export const fileChanging = (path: string): CuratorError =>
  new CuratorError("FILE_CHANGING", {
    message: `${posix.basename(path)} changed or vanished while it was being read, so it was not used.`,
    nextStep: "If it is still being copied, let that finish. The next daily job reads it again.",
    transient: true,
  });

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
   * Gives a local copy of the file while `read` runs, and throws if it changed before or meanwhile.
   * Data files may have to take turns, so never ask for one while holding another.
   */
  withLocalCopy<Result>(file: LibraryFile, read: (copy: LocalCopy) => Promise<Result>): Promise<Result>;

  probe(): Promise<Finding[]>;
}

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

import type { LibraryFile, LibraryListing } from "@/lib/core/library-file";
import { isClutter } from "@/lib/core/names/file-kinds";

export type Folder = {
  name: string;
  path: string;
  folders: Map<string, Folder>;
  files: LibraryFile[];
  /** Why it could not be looked into. A listing does not say whether such an entry is a file or a folder. */
  unreadable: string | null;
};

/** SharePoint's own limit is 400. Paths are keys in the database, whose indexes take 2,700 bytes. */
const MAX_PATH_LENGTH = 600;
const TOO_LONG = `a path in it has more than ${MAX_PATH_LENGTH} characters, and must be shortened`;

/** By code unit, so that the order does not depend on the machine's locale. */
export const byPath = (a: { path: string }, b: { path: string }): number =>
  Number(a.path > b.path) - Number(a.path < b.path);

/** The listing as a tree, without clutter. */
export function folderTree(listing: LibraryListing): Folder {
  const root = emptyFolder("", "");
  const folderAt = (names: string[]): Folder => names.filter(Boolean).reduce(childOf, root);
  const fits = (path: string): boolean => path.length <= MAX_PATH_LENGTH;

  for (const path of listing.folders.filter(fits)) folderAt(path.split("/"));
  for (const file of listing.files) {
    if (fits(file.path) && !isClutter(file.path)) folderAt(file.path.split("/").slice(0, -1)).files.push(file);
  }
  for (const { path, reason } of listing.unreadable) {
    if (fits(path) && !isClutter(path)) folderAt(path.split("/")).unreadable = reason;
  }
  for (const path of [...listing.folders, ...[...listing.files, ...listing.unreadable].map(({ path }) => path)]) {
    if (!fits(path)) folderAt(path.slice(0, MAX_PATH_LENGTH).split("/").slice(0, -1)).unreadable = TOO_LONG;
  }
  return root;
}

const emptyFolder = (name: string, path: string): Folder => ({
  name,
  path,
  folders: new Map(),
  files: [],
  unreadable: null,
});

function childOf(parent: Folder, name: string): Folder {
  const child = parent.folders.get(name) ?? emptyFolder(name, parent.path ? `${parent.path}/${name}` : name);
  parent.folders.set(name, child);
  return child;
}

export const subfolders = (folder: Folder): Folder[] => [...folder.folders.values()].sort(byPath);

const withDescendants = (folder: Folder): Folder[] => [folder, ...subfolders(folder).flatMap(withDescendants)];

/** A version or master folder and all the folders in it but Work, the analysts' scratch space. */
export const outsideWork = (folder: Folder): Folder[] => [
  folder,
  ...subfolders(folder)
    .filter(({ name }) => name.toLowerCase() !== "work")
    .flatMap(withDescendants),
];

export const holdsFiles = (folder: Folder): boolean => withDescendants(folder).some(({ files }) => files.length > 0);

/** Whether the path is, or lies below, something that could not be looked into. */
export function isOutOfSight(root: Folder, path: string): boolean {
  let folder: Folder | undefined = root;
  for (const name of path.split("/")) {
    folder = folder?.folders.get(name);
    if (folder && folder.unreadable !== null) return true;
  }
  return false;
}

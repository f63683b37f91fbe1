import pLimit from "p-limit";
import { foldersAbove, type LibraryListing } from "@/lib/core/library-file";
import { driveItem, itemPath, SELECT, type Drive } from "./drive-item";
import { getFolder, noSuchFolder } from "./find-drive";
import { isRefusal } from "./graph-errors";
import { addChildren, entryOf, folderAt, type Entry, type ItemTree } from "./item-tree";

const AT_ONCE = 4;

const namesIn = (path: string): string[] => path.split("/").filter(Boolean);
const startListing = (under: string): LibraryListing => ({ files: [], folders: foldersAbove(under), unreadable: [] });

export function listFromTree(drive: Drive, tree: ItemTree, under: string): LibraryListing {
  if (!folderAt(tree, drive.folder)) throw noSuchFolder(drive);
  const listing = startListing(under);
  const visit = ({ id, path }: { id: string; path: string }): void =>
    addChildren(listing, path, tree.get(id) ?? []).forEach(visit);

  const top = folderAt(tree, [...drive.folder, ...namesIn(under)]);
  if (top) visit({ id: top.id, path: under });
  return listing;
}

export async function childrenOf(drive: Drive, id: string): Promise<Entry[]> {
  const { items } = await drive.graph.getAll(`${itemPath(drive, id)}/children?${SELECT}&$top=1000`, driveItem);
  // A page can repeat an item while someone writes to the folder.
  return [...new Map(items.map((item) => [item.id, entryOf(item)])).values()];
}

/** A request for each folder, where delta queries are refused. */
export async function listByWalking(drive: Drive, under: string): Promise<LibraryListing> {
  const top = await getFolder(drive, namesIn(under));
  if (!top && !(under && (await getFolder(drive)))) throw noSuchFolder(drive);
  const listing = startListing(under);

  async function visit({ id, path }: { id: string; path: string }): Promise<{ id: string; path: string }[]> {
    try {
      return addChildren(listing, path, await childrenOf(drive, id));
    } catch (error) {
      // Any other failure ends the walk, since a folder left out would look deleted.
      if (path === "" || !isRefusal(error, 403, 404)) throw error;
      if (error.status === 403) listing.unreadable.push({ path, reason: "permission was denied" });
      return [];
    }
  }

  const limit = pLimit(AT_ONCE);
  let level = top ? [{ id: top.id, path: under }] : [];
  while (level.length > 0) level = (await limit.map(level, visit).finally(limit.clearQueue)).flat();
  return listing;
}

import { z } from "zod";
import { requireListable } from "@/lib/adapters/library/item-limit";
import { groupBy } from "@/lib/base/collections";
import type { LibraryListing } from "@/lib/core/library-file";
import { kindOf, tokenOf, type DriveItem } from "./drive-item";
import { isSameName } from "./find-drive";

const place = { id: z.string(), parentId: z.string(), name: z.string() };

/** What is kept of an item. It has no path, since renaming a folder does not resend what is in it. */
export const entry = z.discriminatedUnion("kind", [
  z.object({ ...place, kind: z.literal("file"), size: z.number(), token: z.string(), eTag: z.string() }),
  z.object({ ...place, kind: z.enum(["folder", "other"]) }),
]);
export type Entry = z.infer<typeof entry>;

/** The `parentId` of the document library's top folder. */
export const NO_PARENT = "";

export function entryOf(item: DriveItem): Entry {
  const kind = kindOf(item);
  const parentId = item.root ? NO_PARENT : (item.parentReference?.id ?? "unknown");
  const where = { id: item.id, parentId, name: item.name ?? "" };
  if (kind !== "file") return { ...where, kind };
  return { ...where, kind, size: item.size ?? 0, token: tokenOf(item), eTag: item.eTag ?? "" };
}

/** Entries by their parent's id. What was in a deleted folder may still be here, but no path leads to it. */
export type ItemTree = ReadonlyMap<string, readonly Entry[]>;

export const treeOf = (entries: Iterable<Entry>): ItemTree => groupBy(entries, ({ parentId }) => parentId);

export function folderAt(tree: ItemTree, names: readonly string[]): Entry | undefined {
  let folder = tree.get(NO_PARENT)?.[0];
  for (const name of names) {
    folder = folder && tree.get(folder.id)?.find((child) => child.kind === "folder" && isSameName(child.name, name));
  }
  return folder;
}

/** Adds what is directly in the folder at `path` to the listing, and returns its subfolders. */
export function addChildren(
  listing: LibraryListing,
  path: string,
  children: readonly Entry[],
): { id: string; path: string }[] {
  if (path) listing.folders.push(path);
  requireListable(listing.files.length + listing.folders.length + children.length);
  return children.flatMap((child) => {
    const found = { id: child.id, path: path ? `${path}/${child.name}` : child.name };
    if (child.kind === "file") listing.files.push({ ...found, size: child.size, token: child.token });
    return child.kind === "folder" ? found : [];
  });
}

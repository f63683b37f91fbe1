import { z } from "zod";
import type { LibraryFile } from "@/lib/core/library-file";
import type { Graph } from "./graph";
import { nullIf } from "./graph-errors";

const facet = z.object({}).nullish();

/** A deleted item has little but its id. */
export const driveItem = z.object({
  id: z.string(),
  name: z.string().nullish(),
  size: z.number().nullish(),
  eTag: z.string().nullish(),
  lastModifiedDateTime: z.string().nullish(),
  parentReference: z.object({ id: z.string().nullish() }).nullish(),
  file: z.object({ hashes: z.object({ quickXorHash: z.string().nullish() }).nullish() }).nullish(),
  folder: facet,
  package: facet,
  root: facet,
  deleted: facet,
});
export type DriveItem = z.infer<typeof driveItem>;

export const SELECT = `$select=${Object.keys(driveItem.shape).join(",")}`;

/** A document library, and the names that lead from its top to the folder of surveys. */
export type Drive = { graph: Graph; path: string; folder: string[] };

export const itemPath = (drive: Drive, id: string): string => `${drive.path}/items/${encodeURIComponent(id)}`;

export async function getItem(drive: Drive, id: string): Promise<DriveItem | null> {
  const item = await drive.graph.get(`${itemPath(drive, id)}?${SELECT}`, driveItem).catch(nullIf(404));
  return item?.deleted ? null : item;
}

/** A OneNote notebook is a package: neither a file nor a folder, and what is in it cannot be checked by its hash. */
export function kindOf(item: DriveItem): "file" | "folder" | "other" {
  if (item.package) return "other";
  if (item.file) return "file";
  return item.folder || item.root ? "folder" : "other";
}

export const hashOf = (item: DriveItem): string | null => item.file?.hashes?.quickXorHash || null;

/**
 * Nothing in it changes when a folder above the file is renamed or moved. The time is there because quickXorHash
 * only XORs bytes: the same edit to many rows of fixed width can cancel out.
 */
export const tokenOf = (item: DriveItem): string =>
  `${hashOf(item) ?? item.eTag} ${item.size} ${item.lastModifiedDateTime}`;

/** The hash may have been worked out only since the file was listed, so its eTag will do as well. */
export const isAsListed = (item: DriveItem, { token }: LibraryFile): boolean =>
  [hashOf(item), item.eTag].some((content) => content && token.startsWith(`${content} ${item.size} `));

import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { Installation } from "@/lib/db/installation";
import { ifPresent } from "@/lib/disk/disk";
import { stackTables } from "@/lib/rules/table-names";

/** Tells the folder of a local Official Use stack from a copy of it, even one that has been put in its place. */
export async function stackFolderOf({ lake, folder }: Installation): Promise<string | null> {
  if (lake !== null) return null;
  const path = join(folder.path, "lake", stackTables.ouo);
  const found = await ifPresent(stat(path, { bigint: true }));
  return found && `${found.ino} ${found.birthtimeNs} ${path}`;
}

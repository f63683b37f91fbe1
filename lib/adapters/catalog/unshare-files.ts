import { copyFile, lstat, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { flush, ifPresent } from "@/lib/base/disk";
import { entriesOf, isSomebodyElses } from "./deposit-contents";

/** In the study's own folder, so that it goes with the study if that is withdrawn or replaced meanwhile. */
const COPY = ".unsharing";

/** Gives each hard-linked file of a deposit its own bytes, so that damage to one copy is not damage to all. */
export async function unshareFiles(folder: string): Promise<void> {
  if (await isSomebodyElses(folder)) return;
  const copy = join(folder, COPY);
  await rm(copy, { force: true });
  for (const { name } of (await entriesOf(folder)) ?? []) {
    try {
      await ifPresent(unshare(join(folder, name), copy));
    } finally {
      await rm(copy, { force: true });
    }
  }
}

async function unshare(path: string, copy: string): Promise<void> {
  const shared = await lstat(path, { bigint: true });
  if (!shared.isFile() || shared.nlink < 2) return;
  await copyFile(path, copy);
  await flush(copy);
  if ((await lstat(path, { bigint: true })).ino === shared.ino) await rename(copy, path);
}

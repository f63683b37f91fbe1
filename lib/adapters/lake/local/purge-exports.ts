import { lstat } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { CLAIM, ROUTE } from "@/lib/adapters/lake/export/layout";
import { assertPurged } from "@/lib/adapters/lake/stack/refusals";
import { flush, ifPresent, listFiles } from "@/lib/base/disk";
import { namesIn, readClaim, removeFolder } from "./export-folder";

/** A folder of an area, or anything else that lies among the exports. Without a claim, `labels` is null. */
export type Holding = { path: string; files: string[]; labels: string[] | null };

/** Removes whatever claims a revision that is not allowed, or holds files and claims nothing. Returns their count. */
export async function purgeExports(dir: string, allowedLabels: ReadonlySet<string>): Promise<number> {
  const isForbidden = ({ labels, files }: Holding): boolean =>
    labels ? labels.some((label) => !allowedLabels.has(label)) : files.length > 0;

  let count = 0;
  for await (const holding of holdingsIn(dir)) {
    if (!isForbidden(holding)) continue;
    await removeFolder(holding.path);
    await flush(dirname(holding.path));
    count += holding.files.length;
  }

  let left = 0;
  for await (const holding of holdingsIn(dir)) if (isForbidden(holding)) left += holding.files.length;
  assertPurged(relative(join(dir, "../.."), dir), left);
  return count;
}

/** Removes each folder that claims the revision. */
export async function removeExportsOf(dir: string, label: string): Promise<void> {
  for await (const { path, labels } of holdingsIn(dir)) if (labels?.includes(label)) await removeFolder(path);
}

/** Each is looked at only when its turn comes. Those in `work` come twice. */
export async function* holdingsIn(dir: string): AsyncGenerator<Holding> {
  for (const area of ROUTE) {
    for (const name of await namesIn(join(dir, area))) yield await holdingAt(join(dir, area, name));
  }
  for (const name of await namesIn(dir)) if (!ROUTE.includes(name)) yield await holdingAt(join(dir, name));
}

async function holdingAt(path: string): Promise<Holding> {
  const found = await ifPresent(lstat(path));
  if (!found?.isDirectory()) return { path, files: found ? [path] : [], labels: null };
  const filesIn = async (): Promise<string[]> =>
    (await listFiles(path)).filter((name) => !name.startsWith(CLAIM)).map((name) => join(path, name));
  const files = await filesIn();
  const labels = await readClaim(path);
  // A folder that is just being made has no claim, and nor has one that was just renamed. Only one that has files both
  // before and after is really without.
  return { path, files: labels || files.length === 0 ? files : await filesIn(), labels };
}

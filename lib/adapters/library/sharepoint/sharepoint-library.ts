import { join } from "node:path";
import pLimit from "p-limit";
import type { Library, LocalCopy } from "@/lib/adapters/library/library";
import { withScratch } from "@/lib/base/disk";
import type { LibraryFile } from "@/lib/core/library-file";
import { isReadme } from "@/lib/core/names/file-kinds";
import type { LibraryAddress } from "@/lib/core/settings/library-address";
import { deltaMirror } from "./delta-mirror";
import { checkedItem, download } from "./download";
import type { Drive } from "./drive-item";
import { findDrive } from "./find-drive";
import { openGraph, type Connection, type Patience } from "./graph";
import { listByWalking, listFromTree } from "./list-folder";
import { probeSharePoint } from "./probe";

const PATIENCE: Patience = { attempts: 5, longestWaitMs: 15 * 60_000 };

export function sharePointLibrary(address: LibraryAddress, connection: Connection, scratchDir: string): Library {
  const graph = openGraph(connection, PATIENCE);
  const refreshMirror = deltaMirror(connection);
  const oneAtATime = pLimit(1);
  let found: Drive | undefined;

  async function withDownload<Result>(file: LibraryFile, read: (copy: LocalCopy) => Promise<Result>): Promise<Result> {
    const drive = (found ??= await findDrive(graph, address));
    return withScratch(join(scratchDir, "library-"), async (dir) => {
      const path = join(dir, "copy");
      await download(drive, file, path, connection.clock);
      const assertUnchanged = async (): Promise<void> => void (await checkedItem(drive, file));
      return read({ path, assertUnchanged }).finally(assertUnchanged);
    });
  }

  return {
    async list(under = "") {
      const thorough = under === "";
      // Each day, and after a failure: the address may now mean another document library, or the grant may be gone.
      if (thorough || !found) found = await findDrive(graph, address);
      const drive = found;
      try {
        const tree = await refreshMirror(drive, { thorough });
        return tree ? listFromTree(drive, tree, under) : await listByWalking(drive, under);
      } catch (error) {
        found = undefined;
        throw error;
      }
    },

    // A README can restrict a survey, so neither it nor the program read beside it waits behind gigabytes of data.
    withLocalCopy: (file, read) =>
      isReadme(file.path) || /\.do$/i.test(file.path)
        ? withDownload(file, read)
        : oneAtATime(() => withDownload(file, read)),

    probe: () => probeSharePoint(address, connection),
  };
}

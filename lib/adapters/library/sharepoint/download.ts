import { createReadStream, createWriteStream } from "node:fs";
import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { CuratorError, refusal } from "@/lib/base/errors";
import { fileChanging, type LibraryFile } from "@/lib/core/library-file";
import { getItem, hashOf, isAsListed, itemPath, type Drive, type DriveItem } from "./drive-item";
import { backoffMs, DownloadFault } from "./graph";
import { GraphRefusal, isRefusal, networkCodeOf } from "./graph-errors";
import type { Clock } from "./pause";
import { QuickXorHash } from "./quick-xor-hash";

/** In a row, with none getting further than before. */
const MAX_FAILURES = 4;
/** SharePoint writes its own properties into these, and the size and hash that it reports may be from before. */
const OFFICE_FILE = /\.(doc|dot|xls|xlt|ppt|pps)[xmb]?$/i;
/** How far past its reported size a download may run before it is stopped. */
const MAX_EXCESS_BYTES = 16_000_000;

/** The file's item, if its content is still what was listed. */
export async function checkedItem(drive: Drive, file: LibraryFile): Promise<DriveItem> {
  const item = await getItem(drive, file.id);
  if (item && isAsListed(item, file)) return item;
  throw fileChanging(file.path);
}

/** Saves the file, resuming where a connection broke, and checks it against SharePoint's size and hash. */
export async function download(drive: Drive, file: LibraryFile, to: string, clock: Clock): Promise<void> {
  const isOfficeFile = OFFICE_FILE.test(file.path);
  let saved = new QuickXorHash();
  let savedFrom: DriveItem["eTag"];

  async function attempt(): Promise<void> {
    const item = await checkedItem(drive, file);
    // Pieces are joined only when they are of one version of the file, and the result can be checked.
    const canResume = item.eTag === savedFrom && hashOf(item) && !isOfficeFile && saved.length < file.size;
    const response = await drive.graph.content(itemPath(drive, file.id), canResume ? saved.length : 0);
    savedFrom = item.eTag;

    // The host may ignore the range, and send everything.
    if (!canResume || response.status !== 206) saved = new QuickXorHash();
    await append(response, to, saved, file.size + MAX_EXCESS_BYTES);

    const expected = hashOf(item);
    if (saved.length === file.size && (!expected || saved.digest() === expected)) return;
    if (isOfficeFile && (await startsAsOfficeFile(to))) return;
    if (saved.length < file.size) throw new DownloadFault("it ended early");
    saved = new QuickXorHash();
    throw new DownloadFault("what arrived does not have the size and hash that SharePoint gives for it");
  }

  for (let failures = 0, furthest = 0; ;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof DownloadFault)) throw explained(error, file);
      failures = saved.length > furthest ? 0 : failures + 1;
      furthest = Math.max(furthest, saved.length);
      if (failures >= MAX_FAILURES) throw notDownloaded(file, error.message);
      if (failures > 1) await clock.sleep(backoffMs(failures));
    }
  }
}

/** Whatever happens to the connection, the file holds exactly the bytes that `saved` has seen. */
async function append(response: Response, to: string, saved: QuickXorHash, limit: number): Promise<void> {
  let fault: DownloadFault | undefined;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    const reader = response.body?.getReader();
    try {
      for (;;) {
        const next = await reader?.read().catch((error: unknown) => {
          fault = new DownloadFault(`the connection broke${networkCodeOf(error)}`);
        });
        if (!next || next.done) return;
        if (saved.length + next.value.length > limit) {
          fault = new DownloadFault("it is far longer than SharePoint says");
          return;
        }
        saved.update(next.value);
        yield next.value;
      }
    } finally {
      await reader?.cancel().catch(() => {});
    }
  }
  await pipeline(chunks, createWriteStream(to, { flags: saved.length > 0 ? "a" : "w", mode: 0o600 }));
  if (fault) throw fault;
}

/** A zip, or the older compound file: not, say, a proxy's page. */
async function startsAsOfficeFile(path: string): Promise<boolean> {
  const start = await buffer(createReadStream(path, { end: 3 }));
  return ["504b0304", "d0cf11e0"].includes(start.toString("hex"));
}

function explained(error: unknown, file: LibraryFile): unknown {
  if (error instanceof GraphRefusal && error.reason === "malwareDetected") {
    const message = `SharePoint has flagged ${posix.basename(file.path)} as malware, and does not allow its download.`;
    return refusal("FILE_BLOCKED", message, "Replace it with a clean copy.");
  }
  if (isRefusal(error, 403)) return notDownloaded(file, "permission was denied");
  return isRefusal(error, 404) ? fileChanging(file.path) : error;
}

const notDownloaded = (file: LibraryFile, reason: string): CuratorError =>
  new CuratorError("DOWNLOAD_FAILED", {
    message: `${posix.basename(file.path)} could not be downloaded: ${reason}.`,
    nextStep: "The next daily job tries again. If this continues, run `gld-curator doctor`, or upload the file again.",
    transient: true,
  });

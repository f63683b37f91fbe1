import { explain } from "@/lib/base/errors";
import type { Finding } from "@/lib/base/probe-result";
import { urlOf, type LibraryAddress } from "@/lib/core/settings/library-address";
import { DELTA_REFUSED } from "./delta-mirror";
import { driveItem, itemPath, type Drive } from "./drive-item";
import { findDrive, getFolder, noSuchFolder } from "./find-drive";
import { DownloadFault, openGraph, type Connection } from "./graph";
import { nullIf } from "./graph-errors";
import { childrenOf } from "./list-folder";

const MAX_FOLDERS_SEARCHED = 30;

/** Tries each thing that the daily job needs, in order, up to the first that fails. */
export async function probeSharePoint(address: LibraryAddress, connection: Connection): Promise<Finding[]> {
  // Someone is waiting for the answer, and a new token shows at once a consent that was just given.
  const graph = openGraph(connection, { attempts: 1, longestWaitMs: 0 });
  const findings: Finding[] = [];
  let check = "SharePoint sign-in";
  const report = (detail: string, ok = true): unknown => findings.push({ check, ok, detail });

  try {
    await graph.token();
    report(`Entra ID gave a token to the application ${connection.principal.clientId}.`);

    check = "SharePoint library";
    const drive = await findDrive(graph, address);
    const folder = await getFolder(drive);
    if (!folder) throw noSuchFolder(drive);
    report(`${urlOf(address)} can be read.`);

    check = "SharePoint changes";
    const delta = await graph
      .getAll(`${drive.path}/root/delta?token=latest`, driveItem)
      .catch(nullIf(...DELTA_REFUSED));
    report(
      delta
        ? "Delta queries work, so a day with no change costs a few requests."
        : "Delta queries are refused, so each daily job asks for every folder. Microsoft promises them only to tenant-wide permissions, such as Sites.Read.All.",
    );

    check = "SharePoint download";
    const file = await someFile(drive, folder.id);
    if (file) await (await graph.content(itemPath(drive, file), 0)).body?.cancel();
    report(file ? "A file could be opened." : "No file was found to try. Check GLD_LIBRARY.", file !== null);
  } catch (error) {
    const advice = "Files come from that host: check that the network lets this machine reach it.";
    report(error instanceof DownloadFault ? `${error.message}. ${advice}` : explain(error), false);
  }
  return findings;
}

async function someFile(drive: Drive, topId: string): Promise<string | null> {
  const folders = [topId];
  for (let searched = 0, id; searched < MAX_FOLDERS_SEARCHED && (id = folders.pop()); searched++) {
    const children = (await childrenOf(drive, id).catch(nullIf(403, 404))) ?? [];
    const file = children.find(({ kind }) => kind === "file");
    if (file) return file.id;
    folders.push(...children.flatMap((child) => (child.kind === "folder" ? child.id : [])));
  }
  return null;
}

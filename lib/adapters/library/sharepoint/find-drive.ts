import { z } from "zod";
import type { CuratorError } from "@/lib/base/errors";
import { listed } from "@/lib/base/format";
import { encodePath, urlOf, type LibraryAddress } from "@/lib/core/settings/library-address";
import { driveItem, kindOf, SELECT, type Drive, type DriveItem } from "./drive-item";
import type { Graph } from "./graph";
import { isRefusal, nullIf, unreachable } from "./graph-errors";

const site = z.object({ id: z.string() });
const documentLibrary = z.object({ id: z.string(), webUrl: z.url() });
const tokenClaims = z.object({ roles: z.array(z.string()).default([]) });

export const isSameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** Goes down from the site collection, through any subsites, to the document library that the address lies in. */
export async function findDrive(graph: Graph, address: LibraryAddress): Promise<Drive> {
  const { host, names, siteDepth } = address;
  const urlAt = (depth: number): string => urlOf({ ...address, names: names.slice(0, depth) });
  let problem = `There is no site at ${urlAt(siteDepth)}.`;

  for (let depth = siteDepth; depth < names.length; depth++) {
    const sitePath = depth === 0 ? host : `${host}:/${encodePath(names.slice(0, depth))}`;
    const libraries = await librariesOf(graph, sitePath).catch(async (error: unknown) => {
      // Below the site collection we are only guessing that the name is a subsite's.
      if (isRefusal(error, 400, 404) || (depth > siteDepth && isRefusal(error, 403))) return null;
      throw isRefusal(error, 401, 403) ? await noAccess(graph, urlAt(depth)) : error;
    });
    if (!libraries) break;

    const wanted = names[depth] ?? "";
    const found = libraries.find(({ name }) => isSameName(name, wanted));
    if (found) return { graph, path: `/drives/${encodeURIComponent(found.id)}`, folder: names.slice(depth + 1) };
    const others = listed(libraries.map(({ name }) => `"${name}"`)) || "none";
    problem = `${urlAt(depth)} has no document library at "${wanted}". This application can see ${others} there.`;
  }
  throw unreachable(problem, "Check GLD_LIBRARY.");
}

/** Each under the name in its address, which stays "Shared Documents" whatever its title is. */
async function librariesOf(graph: Graph, sitePath: string): Promise<{ id: string; name: string }[]> {
  const { id } = await graph.get(`/sites/${sitePath}?$select=id`, site);
  const { items } = await graph.getAll(`/sites/${id}/drives?$select=id,webUrl`, documentLibrary);
  return items.map(({ id, webUrl }) => ({ id, name: decodeURIComponent(webUrl.split("/").at(-1) ?? "") }));
}

/** SharePoint refuses a missing consent and a missing grant alike. Only the token's roles tell them apart. */
async function noAccess(graph: Graph, siteUrl: string): Promise<CuratorError> {
  const consent =
    "In the app registration's API permissions, add Microsoft Graph's application permission Sites.Selected, and ask an administrator to consent to it.";
  const grant = `Ask a SharePoint administrator to grant the application the role "read" on that site.`;
  const roles = rolesIn(await graph.token());

  if (roles?.includes("Sites.Selected")) {
    return unreachable(`The application has consent for Sites.Selected, but no grant on ${siteUrl}.`, grant);
  }
  if (roles && !roles.some((role) => role.startsWith("Sites."))) {
    return unreachable("The application has no consented permission to read SharePoint sites.", consent);
  }
  return unreachable(`The application may not read ${siteUrl}.`, `Check GLD_LIBRARY. ${consent} ${grant}`);
}

/** Microsoft does not promise that a token can be read, so this only ever sharpens a message. */
function rolesIn(token: string): string[] | null {
  try {
    return tokenClaims.parse(JSON.parse(Buffer.from(token.split(".")[1] ?? "", "base64url").toString())).roles;
  } catch {
    return null;
  }
}

/** The folder of surveys, or one below it. */
export async function getFolder(drive: Drive, below: string[] = []): Promise<DriveItem | null> {
  const names = [...drive.folder, ...below];
  const path = `${drive.path}/root${names.length > 0 ? `:/${encodePath(names)}` : ""}`;
  const item = await drive.graph.get(`${path}?${SELECT}`, driveItem).catch(nullIf(404));
  return item && kindOf(item) === "folder" ? item : null;
}

export const noSuchFolder = ({ folder }: Drive): CuratorError =>
  unreachable(
    `The document library has no folder "${folder.join("/")}". Nothing was changed.`,
    "Check GLD_LIBRARY. If the folder was renamed or moved, give its new address.",
  );

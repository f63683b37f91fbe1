import { refusal, type CuratorError } from "@/lib/base/errors";

export const isWebAddress = (library: string): boolean => /^https?:/i.test(library);

/** A folder in SharePoint. Only SharePoint can tell which of the names are subsites and which is the document library. */
export type LibraryAddress = {
  host: string;
  names: string[];
  /** How many of the names make up the site collection: 2 for /sites/GLD, 0 for the tenant's root site. */
  siteDepth: number;
};

const SITE_PREFIX = /^(sites|teams|personal)$/i;
const COPIED_LINK = /^\/:\w:\/(\w)(?=\/)/;
const VIEW = /\/Forms\/[^/]+\.aspx$/i;
const PAGE = /\/_layouts\/|\.aspx$/i;

/** Reads whatever a browser's address bar or Copy link gave. A refusal never repeats it, since a link can open the folder. */
export function readLibraryAddress(text: string): LibraryAddress {
  if (!/^https:/i.test(text) || !URL.canParse(text)) throw unusable("is not a web address that starts with https://");
  const url = new URL(text);
  const names = pathOf(url).split("/").filter(Boolean);
  if (names.some((name) => /^\.\.?$|\p{Cc}/u.test(name))) throw unusable("has a name that no folder can have");
  const siteDepth = SITE_PREFIX.test(names[0] ?? "") ? 2 : 0;
  if (names.length <= siteDepth) throw unusable("is the address of a site, not of one of its document libraries");

  // OneDrive shows a site's library under its own host, and Defender for Cloud Apps adds a suffix to every host.
  const list = url.searchParams.get("listurl") ?? "";
  const { hostname } = URL.canParse(list) ? new URL(list) : url;
  return { host: hostname.replace(/\.mcas\.ms$/, ""), names, siteDepth };
}

function pathOf({ pathname, searchParams }: URL): string {
  const shown = searchParams.get("id") ?? searchParams.get("RootFolder");
  if (shown?.startsWith("/")) return shown;

  // Of the links that Copy link makes, only those marked "r" hold a path.
  const kind = COPIED_LINK.exec(pathname)?.[1] ?? "r";
  if (kind !== "r") throw unusable("is a sharing link, which does not say where the folder is");
  const path = pathname.replace(COPIED_LINK, "").replace(VIEW, "");
  if (PAGE.test(path)) throw unusable("is the address of a page, not of a folder");
  try {
    return decodeURIComponent(path);
  } catch {
    throw unusable("has a % that is not part of a code such as %20");
  }
}

const unusable = (fault: string): CuratorError =>
  refusal(
    "BAD_SETTINGS",
    `GLD_LIBRARY ${fault}.`,
    "Open the folder of surveys in SharePoint, and copy the whole address from the browser's address bar.",
  );

export const encodePath = (names: readonly string[]): string => names.map(encodeURIComponent).join("/");

/** The plain address of the library, or of a folder in it. It opens in a browser. */
export const urlOf = ({ host, names }: LibraryAddress, folder = ""): string =>
  `https://${host}/${encodePath([...names, ...folder.split("/").filter(Boolean)])}`;

import { startTokenStandIn } from "./entra-token";
import { listen, refuse, reply, startDownloadHost } from "./graph-downloads";
import { driveOver, toDriveItem } from "./graph-drive";

/** Only a name: nothing is ever sent to a site's own host. */
export const SHAREPOINT = "https://tenant.sharepoint.test";
const HOST = new URL(SHAREPOINT).host;
const DRIVE = "b!gld-library_1";

const failures = {
  throttle: (response, seconds) => refuse(response, 429, "activityLimitReached", { "retry-after": String(seconds) }),
  busy: (response) => refuse(response, 503, "serviceNotAvailable"),
  "server-error": (response) => refuse(response, 500, "generalException"),
  denied: (response) => refuse(response, 403, "accessDenied"),
  "hang-up": (response) => response.destroy(),
  "cut-off": (response) => response.write('{"value":[', () => response.destroy()),
  "proxy-page": (response) => response.writeHead(200, { "content-type": "text/html" }).end("<h1>Sign in</h1>"),
  "no-link": (response) => reply(response, 200, { value: [] }),
  link: (response, url) => reply(response, 200, { value: [], "@odata.nextLink": url }),
};

/** Microsoft Graph on loopback, with Entra's token endpoint and a download host. It serves `dir` as "Shared Documents". */
export async function startGraphStandIn(dir: string, { site = "/teams/GLD" } = {}) {
  const drive = driveOver(dir);
  const [entra, downloads] = await Promise.all([startTokenStandIn(), startDownloadHost(drive)]);
  const requests = [];
  const planned = [];
  const cursors = [];
  const tenant = {
    granted: true,
    pageSize: 7,
    /** How a request for a file's content is answered. From April 2027 it is with the bytes. */
    content: "pre-authenticated address" as keyof typeof contents,
    /** The status with which delta queries are refused. */
    deltaRefusal: null,
    deltaOmitsHashes: false,
    deltaLosesDeletions: false,
    /** Links from before this are answered with 410. */
    linkEpoch: 0,
  };
  // The site collection above a subsite has libraries too.
  const sites = [...new Set([site.split("/").slice(0, 3).join("/"), site])];

  function page(response, { values, last = {}, from = 0 }) {
    const next = from + tenant.pageSize;
    const more = next < values.length && cursors.push({ values, last, from: next });
    const link = more ? { "@odata.nextLink": `${server.url}/v1.0/pages?$skiptoken=${more - 1}` } : last;
    reply(response, 200, { value: values.slice(from, next), ...link });
  }

  function delta(response, token) {
    if (tenant.deltaRefusal) return refuse(response, tenant.deltaRefusal, "notSupported");
    const address = `${server.url}/v1.0/drives/${DRIVE}/root/delta`;
    const [epoch, since] = token === "latest" ? [tenant.linkEpoch, drive.now()] : (token?.split(";").map(Number) ?? []);
    if (token && epoch !== tenant.linkEpoch) return refuse(response, 410, "resyncRequired", { location: address });

    const changed = drive.changedSince(since ?? 0, { withDeletions: token && !tenant.deltaLosesDeletions });
    const values = changed.map((item) => toDriveItem(item, { withHash: !tenant.deltaOmitsHashes }));
    // An item can come twice, first as it was.
    const repeated = values.find((item) => item.file && item.name);
    if (repeated) values.unshift({ ...repeated, name: "earlier name.tmp" });
    page(response, { values, last: { "@odata.deltaLink": `${address}(token='${tenant.linkEpoch};${drive.now()}')` } });
  }

  const redirect = (response, location) => response.writeHead(302, { location }).end();
  const contents = {
    "pre-authenticated address": (id, response) => redirect(response, downloads.addressOf(id)),
    "plain address": (id, response) => redirect(response, downloads.plainAddressOf(id)),
    "Graph address": (id, response) =>
      redirect(response, `${server.url}/v1.0/drives/${DRIVE}/items/${id}/contentStream`),
    bytes: (id, response) => downloads.serve(id, response.req.headers, response),
  };

  function librariesOf(path) {
    const assets = { id: "b!assets", name: "Site Assets", webUrl: `${SHAREPOINT}${path}/SiteAssets` };
    const documents = { id: DRIVE, name: "Documents", webUrl: `${SHAREPOINT}${path}/Shared%20Documents` };
    return path === site ? [assets, documents] : [assets];
  }

  function route(response, path, query) {
    const ifFound = (found, then) => (found === undefined ? refuse(response, 404, "itemNotFound") : then(found));
    const sendItem = (item) => reply(response, 200, toDriveItem(item));
    const inDrive = (rest) => new RegExp(`^/drives/${DRIVE}/${rest}$`).exec(path);
    let match;

    if (path === "/pages") return page(response, cursors[query.get("$skiptoken")]);
    if ((match = /^\/sites\/[^/]+,(\d+),web\/drives$/.exec(path)))
      return page(response, { values: librariesOf(sites[match[1]]) });
    if ((match = /^\/sites\/([^/:]+)(?::(.+))?$/.exec(path))) {
      if (match[1] !== HOST) return refuse(response, 400, "invalidRequest");
      const found = sites.find((one) => one.toLowerCase() === (match[2] ?? "").toLowerCase());
      return ifFound(found, () => reply(response, 200, { id: `${HOST},${sites.indexOf(found)},web` }));
    }
    drive.scan();
    if ((match = inDrive("root/delta(?:\\(token='(.+)'\\))?"))) return delta(response, match[1] ?? query.get("token"));
    if ((match = inDrive("root(?::(.+))?"))) return ifFound(drive.find(match[1] ?? ""), sendItem);
    if ((match = inDrive("items/(\\w+)"))) return ifFound(drive.get(match[1]), sendItem);
    if ((match = inDrive("items/(\\w+)/children")))
      return ifFound(drive.get(match[1]), (folder) =>
        page(response, { values: drive.childrenOf(folder).map((item) => toDriveItem(item)) }),
      );
    if ((match = inDrive("items/(\\w+)/content")))
      return ifFound(drive.get(match[1]), ({ id }) => contents[tenant.content](id, response));
    if ((match = inDrive("items/(\\w+)/contentStream")))
      return ifFound(drive.get(match[1]), ({ id }) => contents.bytes(id, response));
    refuse(response, 400, "invalidRequest");
  }

  const server = await listen(({ method, url, headers }, response) => {
    const { pathname, searchParams } = new URL(url, server.url);
    const path = decodeURIComponent(pathname).replace(/^\/v1\.0/, "");
    requests.push({ path, headers });

    const failure = planned.find(({ of, times }) => times > 0 && of.test(path));
    if (failure && failure.times--) return failures[failure.kind](response, failure.detail);
    const claims = entra.claimsOf(headers.authorization, server.url);
    if (!claims) return refuse(response, 401, "InvalidAuthenticationToken");
    if (!claims.roles?.some((role) => role.startsWith("Sites."))) return refuse(response, 401, "generalException");
    if (method !== "GET" || !(tenant.granted || claims.roles.includes("Sites.Read.All")))
      return failures.denied(response);
    route(response, path, searchParams);
  });

  return {
    /** All that a process needs in order to read the library. */
    env: {
      ...entra.env,
      GLD_GRAPH_HOST: server.url,
      GLD_LIBRARY: `${SHAREPOINT}${site}/Shared%20Documents/Forms/AllItems.aspx`,
    },
    entra,
    downloads,
    drive,
    tenant,
    requests,
    /** Fails the next requests whose path matches. Returns how to stop. */
    failNext(kind: keyof typeof failures, { of = /./, times = 1, detail = undefined } = {}) {
      const failure = { kind, of, times, detail };
      planned.push(failure);
      return () => void (failure.times = 0);
    },
    async close() {
      await Promise.all([server.close(), downloads.close(), entra.close()]);
      drive.close();
    },
  };
}

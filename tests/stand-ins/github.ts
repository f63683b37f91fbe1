import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const TREE = "/repos/worldbank/gld/git/trees/main";
const DOCUMENTATION = "Support/B - Country Survey Details";
/** 2030-01-01 12:00 UTC. */
const RESET = "1893499200";

const sha = (text) => createHash("sha1").update(text).digest("hex");

function reply(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
  response.end(JSON.stringify(body));
}

/** The repository around the given folders, with the files and deeper folders that a reader must pass over. */
function listingOf(folders) {
  const countries = folders.map((folder) => folder.split("/")[0]);
  const surveys = folders.filter((folder) => folder.includes("/"));
  const inside = [...countries, ...surveys, ...surveys.map((folder) => `${folder}/utilities`)];
  const trees = [
    "GLD",
    "GLD/ZWE",
    "Support",
    DOCUMENTATION,
    ...new Set(inside.map((path) => `${DOCUMENTATION}/${path}`)),
  ];
  const tree = trees.sort().flatMap((path) => [
    { path, mode: "040000", type: "tree", sha: sha(path) },
    { path: `${path}/Readme.md`, mode: "100644", type: "blob", sha: sha("Readme"), size: 6 },
  ]);
  return { sha: sha(JSON.stringify(tree)), url: TREE, tree, truncated: false };
}

const failures = {
  "rate-limit": (response) =>
    reply(
      response,
      403,
      { message: "API rate limit exceeded" },
      { "x-ratelimit-remaining": "0", "x-ratelimit-reset": RESET },
    ),
  "secondary-limit": (response) => reply(response, 429, { message: "Secondary rate limit" }, { "retry-after": "90" }),
  "not-found": (response) => reply(response, 404, { message: "Not Found" }),
  "server-error": (response) => reply(response, 502, { message: "Server Error" }),
  truncated: (response, listing) => reply(response, 200, { ...listing, truncated: true }),
  empty: (response) => reply(response, 200, listingOf([])),
  "wrong-shape": (response, listing) => reply(response, 200, listing.tree),
  "proxy-page": (response) => response.writeHead(200, { "content-type": "text/html" }).end("<h1>Sign in</h1>"),
  oversized: (response, listing) => reply(response, 200, { ...listing, padding: " ".repeat(32_000_000) }),
  "cut-off": (response) => response.write('{"tree":[', () => response.destroy()),
  stall: (response) => response.write('{"tree":['),
};

/** GitHub's tree listing on loopback. Folders are named as the listing gives them: "BLZ", "IDN/SAKERNAS". */
export async function startGitHubStandIn(folders: string[]) {
  let listing = listingOf(folders);
  const requests = [];
  const planned = [];

  const server = createServer(({ method, url, headers }, response) => {
    requests.push({ method, url, headers });
    const { pathname, searchParams } = new URL(url, "http://127.0.0.1");
    if (planned.length > 0) return failures[planned.shift()](response, listing);
    if (!headers["user-agent"]) return reply(response, 403, { message: "A User-Agent is required" });
    if (method !== "GET" || pathname !== TREE) return failures["not-found"](response);

    const etag = `W/"${listing.sha}"`;
    if (headers["if-none-match"] === etag) return response.writeHead(304, { etag }).end();
    const tree = listing.tree.filter(({ path }) => searchParams.has("recursive") || !path.includes("/"));
    reply(response, 200, { ...listing, tree }, { etag });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    failNext: (kind: keyof typeof failures) => void planned.push(kind),
    setFolders: (next: string[]) => void (listing = listingOf(next)),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

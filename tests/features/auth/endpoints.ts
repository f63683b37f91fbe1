import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

const root = resolve(import.meta.dirname, "../../..");
const manifest = (name) => JSON.parse(readFileSync(resolve(root, `.next/server/${name}-manifest.json`), "utf8"));

/** Pages and routes are named as Next.js names them: "/(pages)/jobs/[run]/page". */
export const inFileTree = () =>
  readdirSync(resolve(root, "app"), { recursive: true })
    .map((file) => `/${file.replaceAll("\\", "/")}`.match(/^(.*\/(page|route))\.[jt]sx?$/)?.[1])
    .filter(Boolean)
    .sort();

/** All that the build serves, whichever convention it came by, but for Next's own error pages. */
export const inBuild = () =>
  Object.keys({ ...manifest("app-paths"), ...manifest("pages") })
    .filter((entry) => !["/_not-found/page", "/_global-error/page", "/404", "/500"].includes(entry))
    .sort();

/** A guard comes before any look-up, so any value will do for a dynamic segment. */
const VALUE = "1";

export function endpoint(entry) {
  const segments = entry.split("/").slice(1, -1);
  const pattern = `/${segments.filter((segment) => !segment.startsWith("(")).join("/")}`;
  return { pattern, segments, path: pattern.replace(/\[[^/]+\]/g, VALUE), isPage: entry.endsWith("/page") };
}

/** The headers with which the router, holding every layout already, asks for a page alone. No layout's guard then runs. */
export function pageAlone({ segments }) {
  const tree = ["", ...segments].reduceRight(
    (child, segment) => {
      const [, optional, rest, name] = segment.match(/^\[(\[)?(\.{3})?(\w+)/) ?? [];
      return [name ? [name, VALUE, optional ? "oc" : rest ? "c" : "d", null] : segment, { children: child }];
    },
    ["__PAGE__", {}, null, "refetch"],
  );
  return { RSC: "1", "Next-Router-State-Tree": encodeURIComponent(JSON.stringify(tree)) };
}

/** Each server action of the build, with a page that takes it. */
export const serverActions = () =>
  Object.entries(manifest("server-reference").node).map(([id, { exportedName, workers }]) => ({
    id,
    name: exportedName,
    path: endpoint(Object.keys(workers)[0].replace(/^app/, "")).path,
  }));

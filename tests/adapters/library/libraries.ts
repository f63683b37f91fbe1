import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openLibrary } from "@/lib/adapters/library/open-library";
import { readSettings } from "@/lib/core/settings/settings";
import { startGraphStandIn } from "@/tests/stand-ins/graph";
import { scratch } from "@/tests/support/scratch";

export const DAY = 24 * 60 * 60 * 1000;

function memoryState() {
  const notes = new Map();
  const writes = [];
  return {
    notes,
    writes,
    read: async (key) => JSON.parse(notes.get(key) ?? "null"),
    write: async (key, value) => void (writes.push(key), notes.set(key, JSON.stringify(value))),
  };
}

/** Time passes only while someone sleeps, and then at once. */
export function quickClock() {
  const clock = {
    time: Date.UTC(2030, 0, 1),
    slept: [],
    now: () => clock.time,
    sleep: async (ms) => void (clock.slept.push(ms), (clock.time += ms)),
  };
  return clock;
}

function filesAt(root) {
  const at = (path) => (mkdirSync(dirname(join(root, path)), { recursive: true }), join(root, path));
  mkdirSync(root, { recursive: true });
  return {
    write: (path, content = path) => writeFileSync(at(path), content),
    makeFolder: (path) => mkdirSync(at(path)),
    move: (from, to) => renameSync(at(from), at(to)),
    remove: (path) => rmSync(join(root, path), { recursive: true }),
  };
}

function shorthand(library) {
  return {
    library,
    paths: async (under?) => (await library.list(under)).files.map(({ path }) => path).sort(),
    listed: async (path) => (await library.list()).files.find((file) => file.path === path),
    read: (file) => library.withLocalCopy(file, async ({ path }) => readFileSync(path)),
  };
}

export async function aFolderLibrary() {
  const root = join(scratch(), "surveys");
  const settings = readSettings({ GLD_LIBRARY: root, GLD_DATA_DIR: scratch() });
  return { ...filesAt(root), ...shorthand(openLibrary(settings, memoryState())) };
}

/** The surveys are in `folder` of the document library. `worker` opens it again, as another process would. */
export async function aSharePointLibrary({ folder = "", site = "/teams/GLD", ...tenant } = {}) {
  const [top, dataDir] = [scratch(), scratch()];
  const graph = await startGraphStandIn(top, { site });
  onTestFinished(graph.close);
  Object.assign(graph.tenant, tenant);
  const [adapterState, clock] = [memoryState(), quickClock()];
  const address = `${graph.env.GLD_LIBRARY}?id=${encodeURIComponent(`${site}/Shared Documents/${folder}`)}`;

  function worker(env = {}) {
    const settings = readSettings({ ...graph.env, GLD_LIBRARY: address, GLD_DATA_DIR: dataDir, ...env });
    return shorthand(openLibrary(settings, adapterState, clock));
  }

  /** The paths that Graph is asked for while `work` runs, without the drive's. */
  async function asked(work) {
    const before = graph.requests.length;
    await work();
    return graph.requests.slice(before).map(({ path }) => path.replace(/^\/drives\/[^/]+\/|(?<=token).*/g, ""));
  }
  return { ...filesAt(join(top, folder)), ...worker(), graph, adapterState, clock, dataDir, worker, asked };
}

import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { executeRun } from "@/jobs/runner/execute-run";
import { closeServices, openServices } from "@/jobs/runner/services";
import { perform } from "@/lib/application/make-change";
import { commands } from "@/lib/application/registry";
import { log } from "@/lib/base/log";
import { readSetting } from "@/lib/core/db/settings";
import { destinationOf } from "@/lib/core/settings/destination";
import { readLiveSettings } from "@/lib/core/settings/settings";
import { inboxFilter, listInbox } from "@/lib/features/inbox/list-inbox";
import { findRelease } from "@/lib/features/publishing/releases/releases";
import { asShown } from "@/lib/features/review/as-shown";
import { slotsToApprove, versionsToApprove } from "@/lib/features/review/bulk-approval";
import { versionRows } from "@/lib/features/review/version-rows";
import { describeSlot } from "@/lib/features/stacking/list-slots";
import { verifyLake } from "@/lib/features/stacking/verify-lake";
import { requireVersion } from "@/lib/features/surveys/find-version";
import { loadSurveys } from "@/lib/features/surveys/load-surveys";
import { readCommits, readParquet, readTable } from "./delta";
import { libraryAt } from "./library";
import { scratch } from "./scratch";
import { shareThreads } from "./shared-threads";

log.level = "silent";

export const ana = { name: "Ana", role: "admin" } as const;
export const ben = { name: "Ben", role: "admin" } as const;

/** How many rows of each data file there are, by the mark on their pids. */
export function marksOf(rows) {
  const counts = {};
  for (const { pid } of rows) counts[pid.split("#")[0]] = (counts[pid.split("#")[0]] ?? 0) + 1;
  return counts;
}

/** A whole installation in this process, with real parts throughout, and shorthand for what people do to it. */
export function makeWorld({ db, url }, { secondPerson = false, env = {}, disk = "" } = {}) {
  shareThreads();
  const root = scratch();
  const [dataDir, libraryDir] = [join(disk || root, "data"), join(root, "library")];
  for (const dir of [dataDir, libraryDir]) mkdirSync(dir, { recursive: true });
  const settings = readLiveSettings({ GLD_DATA_DIR: dataDir, GLD_LIBRARY: libraryDir, DATABASE_URL: url, ...env });
  const services = openServices(db, settings);
  onTestFinished(() => closeServices(services));
  const curator = { db, destination: destinationOf(settings), secondPerson };
  const tableDir = (table) =>
    join(dataDir, "lake", { all: "gld_harmonized_all", ouo: "gld_harmonized_ouo" }[table] ?? table);

  /** Does the waiting runs, retries included, with no delay. */
  async function work(only = {}) {
    for (let attempts = 0; ;) {
      const run = await db.run.findFirst({ where: { status: "QUEUED", ...only }, orderBy: { id: "asc" } });
      if (!run) return;
      await db.run.update({ where: { id: run.id }, data: { notBefore: new Date(0) } });
      await executeRun(services, run.id);
      if (++attempts > 100) throw new Error(`Run ${run.id} never ends`);
    }
  }

  /** Makes the change and leaves its jobs waiting. */
  const decide = async (command, input, actor = ana) =>
    (await perform(curator, actor, commands[command], input)).result;

  async function act(command, input, actor = ana) {
    const result = await decide(command, input, actor);
    await work();
    return result;
  }

  const find = (name) => requireVersion(db, name);
  const shownSlot = async (id) => ({ id, digest: (await describeSlot(db, id)).assessment.digest });
  const publicationOf = async (name) =>
    db.publication.findFirst({ where: { version: { name } }, orderBy: { id: "desc" } });

  const world = {
    db,
    curator,
    services,
    dataDir,
    tableDir,
    library: libraryAt(libraryDir),
    work,
    decide,
    act,
    find,
    shownSlot,
    publicationOf,
    shown: async (name) => asShown(await find(name)),
    idOf: async (name) => (await find(name)).version.id,

    async sync() {
      await act("runDailyJob", {});
      return db.run.findFirst({ where: { job: "sync" }, orderBy: { id: "desc" } });
    },
    approve: async (name, classification?, reason?) =>
      act("approveVersions", { versions: [await world.shown(name)], classification, reason }),
    approveSlot: async (id) => act("approveSlots", { slots: [await shownSlot(id)] }),
    override: async (id, names) =>
      act("overrideSlot", {
        slot: await shownSlot(id),
        versionIds: await Promise.all(names.map(world.idOf)),
        reason: "Because",
      }),

    /** Syncs, then approves every clean version and every routine slot. */
    async takeIn() {
      await world.sync();
      await decide("approveClean", { versions: (await versionsToApprove(db, { ids: [] })).map(({ shown }) => shown) });
      await act("approveRoutineSlots", { slots: await slotsToApprove(db, { ids: [] }) });
    },

    async draft(name) {
      await act("prepareDrafts", { versionIds: [await world.idOf(name)] });
      return publicationOf(name);
    },
    async sign(name, actor = ana) {
      const { id, digest } = await world.draft(name);
      await act("signOff", { id, digest }, actor);
      return { id, digest };
    },
    async deposit(name) {
      await act("publish", await world.sign(name));
      return publicationOf(name);
    },
    /** The stack's newest release or draft. */
    releaseOf: (stack) => findRelease(db, { stack }),
    async draftRelease(stack, actor = ana) {
      await act("prepareRelease", { stack }, actor);
      return (await world.releaseOf(stack)).publication;
    },
    async release(stack) {
      const { id, digest } = await world.draftRelease(stack);
      await act("signOff", { id, digest });
      await act("publish", { id, digest });
      return db.publication.findUnique({ where: { id } });
    },
    deposited: (idno, file) => readFileSync(join(dataDir, "catalog", idno, file)),
    deposits: () => (readdirSync(dataDir).includes("catalog") ? readdirSync(join(dataDir, "catalog")) : []),

    rows: (table, version?) => readTable(tableDir(table), version),
    marks: async (table, version?) => marksOf(await readTable(tableDir(table), version)),
    stacks: async () => ({ all: await world.marks("all"), ouo: await world.marks("ouo") }),
    commits: (table) => readCommits(tableDir(table)).length,
    /** The marks in any data file under the table, whether or not a version names it. */
    async marksOnDisk(table) {
      const files = readdirSync(tableDir(table), { recursive: true }).filter(
        (path) => path.endsWith(".parquet") && !path.startsWith("_delta_log"),
      );
      const rows = await Promise.all(files.map((path) => readParquet(join(tableDir(table), path), "pid")));
      return Object.keys(marksOf(rows.flat())).sort();
    },

    record: async (name) => (await versionRows(db, curator.destination.id)).find((record) => record.filename === name),
    inbox: async (filter = {}) =>
      (await listInbox(db, curator.destination.id, inboxFilter.parse(filter), "all")).rows
        // Nearly every test stacks a survey that has no metadata.
        .filter(({ kind }) => kind !== "metadata" || filter.kind)
        .map(({ kind, title }) => `${kind} ${title}`),
    faults: async () =>
      verifyLake(services.lake, await loadSurveys(db), () => {}, (await readSetting(db, "hold")) !== null),
  };
  return world;
}

/** Runs `meanwhile` once, just before or just after the next call of a method. If it throws, so does the call. */
export function interrupt(object, method, when: "before" | "after", meanwhile) {
  const original = object[method];
  object[method] = async (...args) => {
    object[method] = original;
    if (when === "before") await meanwhile();
    const result = await original.apply(object, args);
    if (when === "after") await meanwhile();
    return result;
  };
}

export const crash = () => Promise.reject(Object.assign(new Error("Input/output error"), { code: "EIO" }));

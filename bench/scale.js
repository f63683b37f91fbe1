// A library of GLD's shape, and one of --times as many versions, each from its first sync to its releases.
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { atMost, count, judged, median, printFigures, printTable } from "./figures.js";
import { serve } from "./installation.js";
import { library } from "./library.js";
import { dataFilesOpened } from "./opened-files.js";
import { browse, timePages } from "./pages.js";
import { options } from "./setting.js";
import { STAGES } from "./stages.js";

const PEOPLE = 20;
const QUIET = { early: "No change, before any approval", late: "No change, at the end" };
const times = Number(options.times);
const work = mkdtempSync(join(options.dir, "scale-"));
const sites = [];

/** The CPU seconds of `act` and of the jobs that it causes, and the worker's memory each second meanwhile. */
async function measure(site, name, act, cpuBefore = site.cpu()) {
  const memory = [];
  const sampler = setInterval(() => memory.push(site.workerMegabytes()), 1000);
  try {
    const done = await act(site);
    await site.idle();
    memory.push(site.workerMegabytes());
    site.stages[name] = { done, cpu: site.cpu() - cpuBefore, memory };
    console.error(
      `${site.title}, ${name}: ${site.stages[name].cpu.toFixed(1)} CPU s, ${count(Math.max(...memory))} MB`,
    );
  } finally {
    clearInterval(sampler);
  }
}

async function load(title, folder) {
  const site = { title, stages: {}, ...(await serve(join(work, String(sites.length)), folder)) };
  sites.push(site);
  const ingested = () => site.idle().then(async () => (await site.query(`SELECT FROM "Revision"`)).length);
  await measure(site, "First sync", ingested, 0);
}

async function loadWatched(multiple) {
  const folder = library(multiple);
  const opened = await dataFilesOpened(folder, () => load(`${multiple}×`, folder));
  // Or seeing none opened later would prove nothing.
  const { done } = sites.at(-1).stages["First sync"];
  if (opened !== done) throw new Error(`The first sync ingested ${done} files, but ${opened} were seen to be opened.`);
}

/** With the jobs that follow it, which look over both stacks and every study that has been sent. */
async function syncAgain(site, name) {
  const before = await site.commits();
  const sync = () => site.admin.act("runDailyJob", {}).then(() => site.stages["First sync"].done);
  const opened = await dataFilesOpened(site.library, () => measure(site, name, sync));
  const share = site.stages[name].cpu / site.stages["First sync"].cpu;
  return {
    [`${name}, ${site.title}: data files opened`]: atMost(opened, 0, ""),
    [`${name}, ${site.title}: commits`]: atMost((await site.commits()) - before, 0, ""),
    [`${name}, ${site.title}: share of the first`]: atMost(share, 0.05),
  };
}

const syncBothAgain = async (name) => ({ ...(await syncAgain(sites[1], name)), ...(await syncAgain(sites[2], name)) });

/** Has every file ingested again for as long as `act` takes, which ends the site. */
async function whileIngesting(site, act) {
  const latest = `SELECT status, steps -> -1 AS step FROM "Run" WHERE job = 'sync' ORDER BY id DESC LIMIT 1`;
  async function ingested() {
    const [{ status, step }] = await site.query(latest);
    return status === "RUNNING" && step?.name === "Ingest data files" ? step.done : 0;
  }
  await site.admin.act("redoStage", { stage: "ingest", versionIds: [] });
  for (let waited = 0; (await ingested()) === 0 && waited < 300; waited++) await sleep(1000);
  const before = await ingested();
  const result = await act();
  if (before === 0 || (await ingested()) <= before) throw new Error("The ingestion did not go on throughout.");
  await sites.splice(sites.indexOf(site), 1)[0].stop();
  return result;
}

function reportStages(real, large) {
  const each = ({ cpu, done }) => (1000 * cpu) / done;
  const version = { unit: "version" };
  const units = { "First sync": version, [QUIET.early]: version, ...STAGES, [QUIET.late]: version };
  const rows = Object.entries(units).map(([name, { unit }]) => {
    const [one, many] = [real.stages[name], large.stages[name]];
    const cells = [one, many].flatMap(({ done, cpu, memory }) => [done, cpu, Math.max(...memory)].map(count));
    return [`${name}, by ${unit}`, ...cells, judged(atMost(each(many) / each(one), 1.1))];
  });
  const titles = [real, large].flatMap(({ title }) => [`Done at ${title}`, "CPU s", "Worker MB"]);
  printTable(["Stage", ...titles, "CPU for each, ≤ 1.1×"], rows);
}

function memoryFigures({ stages }) {
  const { memory } = stages["First sync"];
  const fifth = (index) => median(memory.slice((index * memory.length) / 5, ((index + 1) * memory.length) / 5));
  const peak = Math.max(...Object.values(stages).flatMap((stage) => stage.memory));
  return {
    "Worker's memory, last fifth of the first sync against its second": atMost(fifth(4) / fifth(1), 1.1),
    "Worker's memory, peak of the whole run against that second fifth": atMost(peak / fifth(1), 1.5),
  };
}

function reportPages(idle, busy) {
  const rows = Object.entries(idle).map(([name, [sample, real, large]]) => [
    name,
    ...[sample, real, large].map(count),
    // The others have pages of rows. A signer must see every slot that a release changes, so this has them all.
    name === "Release" ? `${(real / sample).toFixed(1)}×` : judged(atMost(real / sample, 2)),
    judged(atMost(large / real, times)),
    busy[name] ? judged(atMost(busy[name][0] / real, 2)) : "",
  ]);
  const ratios = ["1× against the sample, ≤ 2×", `${times}× against 1×, ≤ ${times}×`, "1× while ingesting, ≤ 2×"];
  printTable(["Page", "Sample, ms", "1×, ms", `${times}×, ms`, ...ratios], rows);
}

try {
  await load("Sample");
  for (const multiple of [1, times]) await loadWatched(multiple);
  const [, real, large] = sites;

  const early = await syncBothAgain(QUIET.early);

  // The inbox is longest before anything is approved, and every other page is fullest at the end.
  const inbox = await timePages(sites, { "Inbox, before any approval": "/inbox?kind=new-version" });
  for (const [name, { run }] of Object.entries(STAGES)) for (const site of sites) await measure(site, name, run);
  const late = await syncBothAgain(QUIET.late);
  reportStages(real, large);
  printFigures({ ...early, ...late, ...memoryFigures(large) });

  const idle = await timePages(sites);
  reportPages({ ...inbox, ...idle }, await whileIngesting(real, () => timePages([real])));

  const people = [];
  while (people.length < PEOPLE) people.push(await large.signIn(`Person ${people.length + 1}`));
  const crowd = await whileIngesting(large, () => browse(people));
  for (const error of new Set(crowd.errors)) console.error(error);
  const cells = [crowd.times.length, median(crowd.times), Math.max(...crowd.times)].map(count);
  printTable(
    ["Crowd", "Requests", "Median, ms", "Longest, ms", "Errors"],
    [[`${PEOPLE} people during an ingestion at ${times}×`, ...cells, judged(atMost(crowd.errors.length, 0, ""))]],
  );
} finally {
  for (const site of sites) await site.stop();
  rmSync(work, { recursive: true });
}

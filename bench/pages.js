// Each page's server time on GLD's 2,047 folder names, as a ratio to the sample library and to its own idle time.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "./median.js";
import { cliPath, options, peers, python } from "./setting.js";

const ROUNDS = 21;
const LIMIT = 2;
const VERSION = "/surveys/THA_2021_LFS-Q2_V01_M_V02_A_GLD";
const PAGES = {
  Inbox: "/inbox",
  Surveys: "/surveys",
  "Surveys, searched": "/surveys?q=tha+2021",
  "Version: evidence": VERSION,
  ...Object.fromEntries(
    ["changes", "checks", "series", "variables", "files", "history"].map((tab) => [
      `Version: ${tab}`,
      `${VERSION}?tab=${tab}`,
    ]),
  ),
  "Stacking grid": "/stacking",
  "Stacking list": "/stacking?view=list",
  "Survey finder": "/finder?has=wages",
  Metadata: "/metadata",
  Publications: "/publications?stage=ready",
  Releases: "/releases",
  Publication: "/publications/1",
  Jobs: "/jobs",
  Run: "/jobs/1",
  Audit: "/audit",
  Settings: "/settings",
};

const results = await inInstallations(options.dir);
console.log(
  "\n| Page | Sample, ms | Library, ms | Against the sample | While ingesting, ms | Against idle |\n| --- | --: | --: | --: | --: | --: |",
);
for (const { page, small, large, during } of results) {
  const ratio = (value) => `${value.toFixed(2)}×${value <= LIMIT ? "" : " MISSED"}`;
  const busy = during === undefined ? ["", ""] : [during.toFixed(0), ratio(during / large)];
  const line = `| ${[page, small.toFixed(0), large.toFixed(0), ratio(large / small), ...busy].join(" | ")} |`;
  if (line.includes("MISSED")) process.exitCode = 1;
  console.log(line);
}

async function inInstallations(dir) {
  const library = join(dir, "library");
  if (!existsSync(library)) {
    console.error(`Making ${library}`);
    execFileSync(python, ["-B", join(peers, "make_library.py"), `${library}.part`]);
    renameSync(`${library}.part`, library);
  }
  const data = join(dir, "installations");
  rmSync(data, { recursive: true, force: true });
  mkdirSync(data);

  const sites = [];
  try {
    sites.push(await serve(["--data", join(data, "sample")]));
    sites.push(await serve(["--data", join(data, "full"), "--library", library]));
    return await measure(...sites);
  } finally {
    for (const site of sites) await site.stop();
    rmSync(data, { recursive: true });
  }
}

async function measure(sample, full) {
  // The inbox is longest before anything is approved, and every other page is fullest afterwards.
  console.error("Loading the library, which takes some minutes");
  for (const site of [sample, full]) await site.idle();
  const [firstLoad] = Object.values(await timeAll([sample, full], { Inbox: "/inbox?kind=new-version" }));
  for (const site of [sample, full]) {
    for (const call of [
      "approve --clean --as Bench",
      "stacking approve --all --as Bench",
      `preview ${VERSION.split("/")[2]}`,
    ])
      await site.cli(call);
    await site.idle();
  }
  const idle = await timeAll([sample, full], PAGES);

  console.error("Timing the pages while every file is ingested again");
  let isIngesting = true;
  const ingestion = full.cli("sync --redo ingest").finally(() => (isIngesting = false));
  await sleep(10_000);
  const busy = await timeAll([full], PAGES, () => isIngesting);
  await ingestion;

  const rows = Object.keys(PAGES).map((name) => [name, ...idle[name], busy[name][0] ?? NaN]);
  return [["Inbox, before any approval", ...firstLoad], ...rows].map(([page, small, large, during]) => ({
    page,
    small,
    large,
    during,
  }));
}

/** The median milliseconds of each page on each site. Interleaved, after three rounds that warm the servers up. */
async function timeAll(sites, pages, stillHolds = () => true) {
  const times = Object.fromEntries(Object.keys(pages).map((name) => [name, sites.map(() => [])]));
  for (let round = -3; round < ROUNDS && stillHolds(); round++) {
    for (const [name, path] of Object.entries(pages)) {
      for (const [index, site] of sites.entries()) {
        const start = performance.now();
        await site.get(path);
        if (round >= 0 && stillHolds()) times[name][index].push(performance.now() - start);
      }
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, lists]) => [name, lists.map(median)]));
}

async function serve(place) {
  const start = (args) =>
    spawn(process.execPath, [cliPath, ...place, ...args], { stdio: ["ignore", "pipe", "ignore"] });
  const server = start(["serve", "--port", "0"]);
  const link = new URL(String(await once(server.stdout, "data")).trim());
  const cookie = await signIn(link);

  async function get(path) {
    const response = await fetch(link.origin + path, { headers: { cookie }, redirect: "manual" });
    if (response.status !== 200) throw new Error(`${path} answered ${response.status}`);
    return response.text();
  }
  return {
    get,
    async idle() {
      while (JSON.parse(await get("/api/activity")).active > 0) await sleep(1000);
    },
    async cli(call) {
      const command = start(call.split(" "));
      command.stdout.resume();
      const [code] = await once(command, "close");
      if (code !== 0) throw new Error(`"${call}" exited ${code}`);
    },
    stop: () => (server.kill(), once(server, "close")),
  };
}

async function signIn(link) {
  const cookiesOf = (response) =>
    response.headers
      .getSetCookie()
      .map((cookie) => cookie.split(";")[0])
      .join("; ");
  const form = await fetch(`${link.origin}/api/auth/csrf`);
  const body = new URLSearchParams({ ...(await form.json()), token: link.searchParams.get("token") });
  return cookiesOf(
    await fetch(`${link.origin}/api/auth/callback/link`, {
      method: "POST",
      body,
      headers: { cookie: cookiesOf(form) },
      redirect: "manual",
    }),
  );
}

import { describe, expect, test, vi } from "vitest";
import { SHAREPOINT } from "@/tests/stand-ins/graph";
import { aSharePointLibrary } from "./libraries";

async function withOneFile(tenant = {}) {
  const opened = await aSharePointLibrary(tenant);
  opened.write("KEN/a.txt");
  return { ...opened, file: await opened.listed("KEN/a.txt") };
}

describe("throttling", () => {
  test.each([
    ["Graph", (graph) => graph.failNext("throttle", { detail: 30 })],
    ["the download host", (graph) => graph.downloads.next("throttle")],
  ])("by %s pauses every request of every worker", async (_host, throttle) => {
    const { graph, clock, file, read, paths, worker } = await withOneFile();
    const sleepers = [];
    clock.sleep = (ms) => new Promise((wake) => sleepers.push({ ms, wake }));
    const sent = () => graph.requests.length + graph.downloads.requests.length;
    const asleep = (count) => vi.waitFor(() => expect(sleepers).toHaveLength(count), { timeout: 60_000, interval: 5 });

    throttle(graph);
    const calls = [read(file)];
    await asleep(1);
    const before = sent();
    calls.push(worker().read(file), paths("KEN"), worker().paths());
    await asleep(4);
    expect([sent(), sleepers.map(({ ms }) => ms)]).toEqual([before, Array(4).fill(30_000)]);

    clock.time += 30_000;
    for (const { wake } of sleepers) wake();
    expect((await Promise.all(calls)).map(String)).toEqual(Array(4).fill("KEN/a.txt"));
  });

  test("a long pause fails the work at once, and nothing is sent until it is over", async () => {
    const { graph, clock, paths, asked, library } = await withOneFile();
    graph.failNext("throttle", { detail: 3600 });
    const refused = () => expect(paths()).rejects.toThrow("no requests until 2030-01-01 01:00 UTC");
    expect(await asked(refused)).toHaveLength(1);
    expect(await asked(refused)).toEqual([]);
    expect((await library.probe()).at(-1)).toMatchObject({ ok: false, detail: expect.stringMatching(/throttling/) });
    clock.time += 3_600_000;
    expect([await paths(), clock.slept]).toEqual([["KEN/a.txt"], []]);
  });
});

describe("failures", () => {
  test.each(["busy", "server-error", "hang-up", "cut-off", "proxy-page"])("%s is tried five times", async (kind) => {
    const { graph, clock, paths } = await withOneFile();
    graph.failNext(kind, { times: 4 });
    expect([await paths(), clock.slept]).toEqual([["KEN/a.txt"], [1000, 2000, 4000, 8000]]);
    graph.failNext(kind, { times: 5 });
    await expect(paths()).rejects.toMatchObject({ transient: true });
  });

  test("one token serves until it is refused, and is then replaced", async () => {
    const { graph, read, file } = await withOneFile();
    await read(file);
    expect(graph.entra.requests).toHaveLength(1);
    graph.entra.revokeTokens();
    await read(file);
    expect(graph.entra.requests).toHaveLength(2);
    expect(graph.requests.at(-1).headers["user-agent"]).toMatch(/^NONISV\|\w+\|\w+\/[\d.]+$/);
  });

  test("a link to another host is not followed", async () => {
    const { graph, paths } = await withOneFile();
    graph.failNext("link", { of: /delta/, detail: `${graph.downloads.url}/next` });
    await expect(paths()).rejects.toThrow("was not followed");
    expect(graph.downloads.requests).toEqual([]);
  });
});

describe("the probe", () => {
  const at = (path) => () => ({ GLD_LIBRARY: SHAREPOINT + path });
  const change = (part, values) => (graph) => void Object.assign(part(graph), values);
  const [app, tenant] = [(graph) => graph.entra.app, (graph) => graph.tenant];

  test.each([
    ["sign-in", /secret has expired .* AZURE_CLIENT_SECRET/, change(app, { secretExpired: true })],
    ["library", /no consented permission .* Sites\.Selected/, change(app, { roles: [] })],
    ["library", /no consented permission .* Sites\.Selected/, change(app, { roles: ["Mail.Send"] })],
    ["library", /consent for Sites\.Selected, but no grant on .*teams\/GLD\./, change(tenant, { granted: false })],
    ["library", /no site at .*teams\/Typo\. Check GLD_LIBRARY/, at("/teams/Typo/Shared Documents")],
    ["library", /no document library at "Documents".* "Shared Documents"/, at("/teams/GLD/Documents/KEN")],
    ["library", /no folder "KEN\/a\.txt"/, at("/teams/GLD/Shared Documents/KEN/a.txt")],
    ["library", /did not answer as .* GLD_GRAPH_HOST/, (graph) => void graph.failNext("proxy-page")],
    ["download", /127\.0\.0\.1:\d+ did not answer.* network/, (graph) => graph.downloads.next("hang-up")],
  ])("stops at the %s: %s", async (check, detail, breakIt) => {
    const { graph, worker, clock } = await withOneFile();
    const findings = await worker(breakIt(graph)).library.probe();
    expect(findings.filter(({ ok }) => !ok)).toEqual([
      { check: `SharePoint ${check}`, ok: false, detail: expect.stringMatching(detail) },
    ]);
    expect(clock.slept).toEqual([]);
  });

  test("says whether delta queries work", async () => {
    const { graph, library } = await withOneFile();
    expect((await library.probe())[2].detail).toMatch(/^Delta queries work/);
    graph.tenant.deltaRefusal = 403;
    expect((await library.probe())[2].detail).toMatch(/^Delta queries are refused/);
  });
});

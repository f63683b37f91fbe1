import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { SHAREPOINT } from "@/tests/stand-ins/graph";
import { aSharePointLibrary, DAY } from "./libraries";

const [FULL, CHANGES] = ["root/delta", "root/delta(token"];
const deltas = (paths) => paths.filter((path) => path.startsWith("root/delta"));

describe("finding the library", () => {
  test.each(["/sites/GLD", "/teams/Jobs/Labour data", ""])("in the site at '%s', in any letter case", async (site) => {
    const { write, worker } = await aSharePointLibrary({ site, folder: "GLD" });
    write("a.txt");
    const GLD_LIBRARY = `${SHAREPOINT}${site}/Shared Documents/GLD`.toLowerCase();
    expect(await worker({ GLD_LIBRARY }).paths()).toEqual(["a.txt"]);
  });
});

describe("delta queries", () => {
  test("another worker goes on from the saved link, and with no change writes nothing", async () => {
    const { write, paths, worker, asked, adapterState } = await aSharePointLibrary();
    for (let index = 0; index < 20; index++) write(`KEN/${index}.txt`);
    const all = await paths();
    expect(adapterState.writes).toEqual(["mirror"]);

    const other = worker();
    expect((await asked(async () => expect(await other.paths()).toEqual(all))).slice(2)).toEqual([CHANGES]);
    expect(adapterState.writes).toEqual(["mirror"]);
  });

  test("one folder costs one request, and the tree is neither loaded nor saved", async () => {
    const { write, paths, asked, adapterState } = await aSharePointLibrary();
    write("KEN/a.txt");
    await paths();
    const read = vi.spyOn(adapterState, "read");
    write("KEN/b.txt");
    expect(await asked(async () => expect(await paths("KEN")).toHaveLength(2))).toEqual([CHANGES]);
    expect(read).not.toHaveBeenCalledWith("mirror");
    expect(adapterState.writes).toEqual(["mirror"]);
  });

  test("a folder moved in from elsewhere in the document library brings its files, which are not sent again", async () => {
    const { write, move, paths } = await aSharePointLibrary({ folder: "GLD" });
    write("../Drafts/S/a.txt");
    write("KEN/b.txt");
    expect(await paths()).toEqual(["KEN/b.txt"]);
    move("../Drafts/S", "S");
    move("KEN", "../Drafts/KEN");
    expect(await paths()).toEqual(["S/a.txt"]);
  });

  test("an expired link leads to a full listing, which drops what is gone", async () => {
    const { graph, write, remove, paths, asked } = await aSharePointLibrary();
    write("a.txt");
    write("b.txt");
    await paths();
    remove("a.txt");
    graph.tenant.linkEpoch++;
    expect(deltas(await asked(async () => expect(await paths()).toEqual(["b.txt"])))).toEqual([CHANGES, FULL]);
    expect(deltas(await asked(paths))).toEqual([CHANGES]);
  });

  test("a deletion that was never reported is found within a week, by every worker", async () => {
    const { write, remove, paths, worker, clock, asked } = await aSharePointLibrary({ deltaLosesDeletions: true });
    write("KEN/a.txt");
    write("KEN/b.txt");
    const other = worker();
    await paths();
    await other.paths("KEN");
    remove("KEN/a.txt");
    clock.time += 6 * DAY;
    expect(await paths()).toHaveLength(2);
    clock.time += DAY;
    expect(await paths()).toEqual(["KEN/b.txt"]);
    expect(await asked(async () => expect(await other.paths("KEN")).toEqual(["KEN/b.txt"]))).toEqual([CHANGES]);
  });

  test("a folder made again under a new id replaces the old one, even if that deletion is lost", async () => {
    const { write, remove, paths } = await aSharePointLibrary({ deltaLosesDeletions: true });
    write("KEN/old.txt");
    await paths();
    remove("KEN");
    write("KEN/new.txt");
    expect(await paths()).toEqual(["KEN/new.txt"]);
  });

  test("a hash that delta leaves out is asked for once, and gives the same token", async () => {
    const { graph, write, listed, paths, asked, clock } = await aSharePointLibrary({ deltaOmitsHashes: true });
    write("a.dta");
    const file = await listed("a.dta");
    clock.time += 7 * DAY;
    expect((await asked(paths)).slice(2)).toEqual([FULL]);
    graph.tenant.deltaOmitsHashes = false;
    clock.time += 7 * DAY;
    expect(await listed("a.dta")).toEqual(file);
  });

  test("an edit that leaves the size and the hash as they were still changes the token", async () => {
    const { graph, write, listed } = await aSharePointLibrary();
    const rows = (code) => code.padEnd(160).repeat(2);
    write("a.dta", rows("1"));
    const [{ token }, { hash }] = [await listed("a.dta"), graph.drive.find("a.dta")];
    write("a.dta", rows("2"));
    expect((await listed("a.dta")).token).not.toBe(token);
    expect(graph.drive.find("a.dta").hash).toBe(hash);
  });

  test("a round that breaks off changes nothing, and the next one misses nothing", async () => {
    const { graph, library, write, paths, adapterState } = await aSharePointLibrary();
    write("a.txt");
    await paths();
    for (let index = 0; index < 10; index++) write(`${index}.txt`);
    for (const kind of ["server-error", "no-link"]) {
      const stop = graph.failNext(kind, { of: /pages/, times: Infinity });
      await expect(library.list()).rejects.toMatchObject({ transient: true });
      stop();
    }
    expect(adapterState.writes).toHaveLength(1);
    expect(await paths()).toHaveLength(11);
  });

  test("a OneNote notebook is left out", async () => {
    const { write, paths } = await aSharePointLibrary();
    write("Team Notebook/Section.one");
    write("a.txt");
    expect(await paths()).toEqual(["a.txt"]);
  });

  test("after any changes, each of two workers lists what is there", async () => {
    const { graph, write, move, remove, worker } = await aSharePointLibrary({ pageSize: 3 });
    graph.drive.scan();
    const top = graph.drive.find("").path;
    const workers = [worker(), worker()];
    const folder = fc
      .array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 3 })
      .map((names) => names.join("/"));
    const act = fc.tuple(fc.constantFrom("write", "write", "move", "move", "remove"), folder, folder);
    const rounds = fc.sample(fc.tuple(fc.array(act, { maxLength: 6 }), fc.nat(1)), { seed: 7, numRuns: 30 });

    const exists = (path) => existsSync(join(top, path));
    for (const [acts, who] of rounds) {
      for (const [kind, one, other] of acts) {
        if (kind === "write") write(`${one}/${other.length}.txt`, other);
        else if (kind === "remove" && exists(one)) remove(one);
        else if (exists(one) && !exists(other) && !other.startsWith(one)) move(one, other);
      }
      const there = readdirSync(top, { recursive: true }).filter((path) => path.endsWith(".txt"));
      expect(await workers[who].paths("a")).toEqual(there.filter((path) => path.startsWith("a/")).sort());
      expect(await workers[1 - who].paths()).toEqual(there.sort());
    }
  });

  test("20,000 items are saved in one note, from which another worker goes on", async () => {
    const { graph, paths, worker, asked, adapterState } = await aSharePointLibrary({ pageSize: 1000 });
    graph.drive.scan();
    const [top, content] = [graph.drive.find("").id, Buffer.from("x")];
    for (let index = 0; index < 20_000; index++) {
      const place = index % 10 ? { parentId: `i${index - (index % 10)}`, content } : { parentId: top };
      graph.drive.put(`i${index}`, { name: `n${index}`, ...place });
    }
    expect(await paths()).toHaveLength(18_000);
    expect(adapterState.writes).toEqual(["mirror"]);
    expect(deltas(await asked(async () => expect(await worker().paths("n50")).toHaveLength(9)))).toEqual([CHANGES]);
  });
});

describe("where delta is refused", () => {
  test("the tokens stay the same, one folder is walked alone, and delta is taken up again when it can be", async () => {
    const { graph, write, listed, paths, asked } = await aSharePointLibrary();
    for (const path of ["KEN/S/a.dta", "GHA/S/b.dta"]) write(path);
    const file = await listed("KEN/S/a.dta");
    graph.tenant.deltaRefusal = 403;
    expect(await listed("KEN/S/a.dta")).toEqual(file);
    expect(await asked(() => paths("KEN/S"))).toEqual(["root:/KEN/S", expect.stringMatching(/children$/)]);
    graph.tenant.deltaRefusal = null;
    expect((await asked(paths)).slice(2)).toEqual([CHANGES]);
  });

  test("a folder that is closed to us is unreadable, and one that fails ends the listing", async () => {
    const { graph, library, write } = await aSharePointLibrary({ deltaRefusal: 403 });
    for (const path of ["KEN/a.txt", "GHA/b.txt"]) write(path);
    graph.drive.scan();
    const of = new RegExp(`${graph.drive.find("KEN").id}/children`);

    graph.failNext("denied", { of });
    expect(await library.list()).toMatchObject({
      files: [{ path: "GHA/b.txt" }],
      unreadable: [{ path: "KEN", reason: "permission was denied" }],
    });
    graph.failNext("server-error", { of, times: Infinity });
    await expect(library.list()).rejects.toThrow("SharePoint answered 500");
  });
});

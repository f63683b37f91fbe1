import { readdirSync, readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { sha256 } from "@/lib/base/digest";
import { dictionaryOf } from "@/lib/core/dictionary/dictionary";
import { compareTables } from "@/lib/features/quality/compare/compare-tables";
import { lakeTable } from "@/lib/features/quality/compare/table";
import { dta } from "@/tests/support/dta";
import { people } from "@/tests/support/lake";
import { csvRows, stataRows } from "@/tests/support/zip";
import { smallDictionary } from "./contract-lakes";

const HOSTILE = "It's \"a\" \\ \\' \\n `b` $c ${env:HOME} :d %_ -- /* é 😀\n'); DROP TABLE e";
const refused = (call, code) => expect(call).rejects.toMatchObject({ code });
const stop = () => Promise.reject(Object.assign(new Error("Stop"), { code: "STOP" }));
const labels = (...revisions) => new Set(revisions.map(({ label }) => label));
const hooks = { onProgress() {}, async beforeKeep() {} };

async function requestFor(lake, stack, more = {}) {
  const { tableVersion, columns, revisions } = await lake.stackHead(stack);
  return {
    stack,
    source: { stack, tableVersion },
    formats: ["csv"],
    title: "A release",
    columns,
    revisions,
    maxPartBytes: 1 << 20,
    ...more,
  };
}

const csvOf = (lake, stack, { id }) => lake.withLocalPart(stack, id, async (path) => csvRows([readFileSync(path)]));

export function contract(open) {
  test("labelled numbers are stacked as their labels, also from the survey table and in an older stack", async () => {
    const { worker, offer, rows } = await open();
    const areas = { name: "subnatid1", type: "byte", values: [1, 2], valueLabels: "areas" };
    const content = dta({ variables: [...people("a", "b"), areas], valueLabels: { areas: { 1: "1 - Coast" } } });
    const stacked = async () => (await rows("all")).map(({ subnatid1 }) => subnatid1);
    const earlier = worker(dictionaryOf(smallDictionary({ "subnatid#": null }).columns, false));
    const kenya = await earlier.load("KEN_2016_LFS_V01", content);
    await earlier.lake.replaceSlot("all", kenya, [kenya]);

    const { lake, load } = worker();
    const { localPath, displayName } = offer("KEN_2016_LFS_V01", content).source;
    expect((await lake.measureFit(kenya, (read) => read({ localPath, displayName }))).losses).toEqual([]);
    await lake.measureFit(kenya, stop);
    await lake.replaceSlot("all", kenya, [kenya]);
    expect(await stacked()).toEqual(["1 - Coast", "2"]);

    const uganda = await load("UGA_2016_LFS_V01", content);
    await lake.measureFit(uganda, stop);
    await lake.replaceSlot("all", uganda, [uganda]);
    expect(await stacked()).toEqual(["1 - Coast", "2", "1 - Coast", "2"]);
  });

  test("keeps every value and label of a file as text, and stacks them the same with or without its cache", async () => {
    const { lake, load, rows, fields, cacheDir } = await open();
    const variables = [
      { name: "pid", type: "strL", values: [HOSTILE, "null", ""], label: HOSTILE },
      { name: "Age", type: "byte", values: [-127, ".a", 100] },
      { name: "AGE", type: "int", values: [-127, 32740, null] },
      { name: "weight", type: "float", values: [0.1, 1e-30, null] },
      { name: "subnatid1", type: "double", values: [1e16, 0.1 + 0.2, 5e-324] },
      { name: "a`b.'$c", type: "long", values: [1, 2, 3], label: "\\" },
    ];
    const loaded = await load("KEN_2016_L'F\\S$_V01", dta({ variables, label: HOSTILE }));

    expect(loaded.variables).toEqual([
      { name: "pid", type: "string", label: HOSTILE },
      { name: "Age", type: "byte", label: null },
      { name: "AGE__3", type: "short", label: null },
      { name: "weight", type: "float", label: null },
      { name: "subnatid1", type: "double", label: null },
      { name: "a`b.'$c", type: "integer", label: "\\" },
    ]);
    expect(loaded.warnings.map(({ code }) => code)).toEqual(["lettered-missing", "renamed-variables"]);
    expect(await fields(loaded.table)).toContainEqual(["pid", HOSTILE]);
    expect((await rows(loaded.table)).map(Object.values)).toEqual([
      ["", 100, null, null, 5e-324, 3],
      [HOSTILE, -127, -127, Math.fround(0.1), 1e16, 1],
      ["null", null, 32740, Math.fround(1e-30), 0.1 + 0.2, 2],
    ]);

    await lake.replaceSlot("all", loaded, [loaded]);
    rmSync(cacheDir, { recursive: true });
    await lake.replaceSlot("ouo", loaded, [loaded]);
    const stacked = await rows("all");
    expect(await rows("ouo")).toEqual(stacked);
    expect(stacked.find(({ pid }) => pid === HOSTILE)).toEqual({
      ...{ countrycode: "KEN", survname: "L'F\\S$", year: 2016, quarter: "NA", gld_revision: loaded.label },
      ...{ pid: HOSTILE, weight: Math.fround(0.1), age: -127, subnatid1: "10000000000000000" },
    });
    expect(await lake.measureFit(loaded)).toEqual(loaded.fit);
  });

  test("gives the rows and labels of an earlier revision, to be compared", async () => {
    const { lake, load } = await open();
    const version = (values, status) =>
      dta({
        valueLabels: { status },
        variables: [
          ...people("a", "b", "c"),
          { name: "my weight", type: "float", values: [0.1, 1e-30, null] },
          { name: "lstatus", type: "byte", values, valueLabels: "status" },
        ],
      });
    const earlier = await load("KEN_2016_LFS_V01", version([1, 2, 3], { 1: "Works" }));
    const later = await load("KEN_2016_LFS_V02", version([2, 1, 3], { 1: "Employed" }));
    const { variables } = await lake.withSurveyFiles(earlier, (before) =>
      lake.withSurveyFiles(later, (after) =>
        compareTables({ before: lakeTable(before), after: lakeTable(after) }, { isOneSurvey: true }),
      ),
    );
    expect(variables).toMatchObject([
      { name: "pid", values: "same" },
      { name: "my weight", values: "same" },
      { name: "lstatus", changed: 2, labels: { count: 1 } },
    ]);
  });

  test("gives each revision one version, which a retry adopts and a lower arrival does not displace", async () => {
    const { lake, load, worker, offer, pids } = await open();
    const high = await load("KEN_2016_LFS_V02", people("high"));
    const { revision, source } = offer("KEN_2016_LFS_V01", people("low", "lower"));
    await refused(lake.loadRevision(revision, { ...source, beforeCommit: stop }), "STOP");
    const low = await load("KEN_2016_LFS_V01", people("low", "lower"));

    const other = worker();
    expect(low).toMatchObject(await other.lake.loadRevision(revision, { ...source, localPath: "not read" }));
    expect(await other.load("KEN_2016_LFS_V01", people("low", "lower"), { redo: true })).toEqual(low);
    await lake.restoreHead(high);
    await other.lake.restoreHead(high);

    expect([await pids(high.table), await pids(low.table, low.tableVersion)]).toEqual([["high"], ["low", "lower"]]);
    const { versions, head } = await lake.describeTable(high.table);
    expect(versions).toEqual(
      [high, low, high].map(({ label, rows }, version) => ({ version, label, rows, filesPresent: true })),
    );
    expect(head).toEqual(versions[2]);
    expect(await lake.describeTable("uga_2020_lfs")).toEqual({ versions: [], head: null });
    await refused(lake.replaceSlot("all", low, [{ ...low, tableVersion: high.tableVersion }]), "REVISION_NOT_IN_TABLE");
    await refused(lake.loadRevision({ ...revision, table: "gld_harmonized_ouo" }, source), "TABLE_NAME_UNUSABLE");
  });

  test("replaces a whole slot in one commit, whatever the survey's name, and no other slot", async () => {
    const { lake, load, worker, pids } = await open();
    const mainland = await load("TZA_2020_ILFS_V01", people("mainland"));
    const zanzibar = await load("TZA_2020_ILFS-Z_V01", people("zanzibar"));
    const quarter = await load("TZA_2020_ILFS-Q1_V01", people("quarter"));
    expect(await lake.stackContents("all")).toEqual([]);
    const [first] = await lake.replaceSlot("all", quarter, [quarter]);
    const [second] = await lake.replaceSlot("all", mainland, [mainland]);

    await refused(lake.replaceSlot("all", mainland, [zanzibar], stop), "STOP");
    await refused(lake.replaceSlot("all", mainland, [quarter]), "STACK_SLOT_INVALID");
    expect(await worker().lake.replaceSlot("all", mainland, [mainland], stop)).toEqual([second]);
    const [third] = await worker().lake.replaceSlot("all", mainland, [zanzibar]);
    expect(third).toMatchObject({
      label: zanzibar.label,
      rows: 1,
      sourceVersion: 0,
      tableVersion: second.tableVersion + 1,
    });
    expect([await pids("all"), await pids("all", second.tableVersion)]).toEqual([
      ["quarter", "zanzibar"],
      ["mainland", "quarter"],
    ]);

    expect(await lake.replaceSlot("all", mainland, [mainland, zanzibar])).toContainEqual(third);
    expect(await pids("all")).toEqual(["mainland", "quarter", "zanzibar"]);
    expect(await lake.replaceSlot("all", mainland, [])).toEqual([]);
    expect(await lake.stackContents("all")).toEqual([{ ...first, isPresent: true }]);
    expect(await lake.countRevisionRows("all", first.tableVersion)).toEqual([{ label: quarter.label, rows: 1 }]);
    await refused(lake.countRevisionRows("all", 99), "STACK_VERSION_GONE");
  });

  test("stacks a file of no rows", async () => {
    const { lake, load } = await open();
    const empty = await load("KEN_2016_LFS_V01", people());
    await lake.replaceSlot("all", empty, [empty]);
    expect(await lake.stackContents("all")).toMatchObject([{ label: empty.label, rows: 0, isPresent: true }]);
    await lake.replaceSlot("all", empty, []);
    expect(await lake.stackContents("all")).toEqual([]);
  });

  test("purges a revision from every file and export of the Official Use stack, and from nothing else", async () => {
    const { lake, load, worker, pids, pidsInStorage, folderAt } = await open();
    const secret = await load("TZA_2020_ILFS_V01", people("secret"));
    const beside = await load("TZA_2020_ILFS-Z_V01", people("beside"));
    const other = await load("KEN_2016_LFS_V01", people("other"));
    await lake.replaceSlot("all", secret, [secret]);
    await lake.replaceSlot("ouo", secret, [secret, beside]);
    await lake.replaceSlot("ouo", other, [other]);
    const [kenya, tanzania] = await lake.exportStack(await requestFor(lake, "ouo"), hooks);
    const gathered = folderAt(await lake.gatherExport("ouo", "V1", [kenya, tanzania], { "README.txt": "é" }));
    expect(readdirSync(gathered)).toEqual(expect.arrayContaining(["README.txt", kenya.fileName, tanzania.fileName]));
    const allowed = labels(beside, other);

    await refused(lake.purge("ouo", allowed), "PURGE_STILL_STACKED");
    await lake.replaceSlot("ouo", secret, [beside]);
    expect((await lake.countStackRows("ouo")).labelsOnDisk).toContain(secret.label);
    expect(await worker().lake.purge("ouo", allowed)).toBeGreaterThan(0);

    expect(await pidsInStorage("ouo")).toEqual(["beside", "other"]);
    expect(await lake.countStackRows("ouo")).toMatchObject({
      labelsOnDisk: [...allowed].sort(),
      leftovers: [],
      damagedFiles: [],
    });
    expect(() => readdirSync(gathered)).toThrow("ENOENT");
    await refused(csvOf(lake, "ouo", tanzania), "EXPORT_GONE");
    expect(await csvOf(lake, "ouo", kenya)).toMatchObject([{ pid: "other" }]);
    expect(await pids("ouo", (await lake.stackHead("ouo")).tableVersion)).toEqual(["beside", "other"]);
    expect([await pids("all"), await pids(secret.table)]).toEqual([["secret"], ["secret"]]);
    expect(await lake.purge("ouo", allowed)).toBe(0);
  });

  test("exports a pinned version as checked parts, and makes no part twice", async () => {
    const { lake, load, worker } = await open();
    const many = Array.from({ length: 1500 }, (_, row) => sha256(`${row}`).slice(0, 12));
    const large = await load("THA_2021_LFS-Q2_V01", people(...many));
    const small = await load("KEN_2016_LFS_V01", [
      { name: "pid", type: "str12", values: ["null", 'a,"b"\n'] },
      { name: "weight", type: "double", values: [1e21, null] },
    ]);
    for (const revision of [large, small]) await lake.replaceSlot("all", revision, [revision]);
    const request = await requestFor(lake, "all", { maxPartBytes: 10_000 });
    await lake.replaceSlot("all", small, []);

    await refused(lake.exportStack(request, { ...hooks, beforeKeep: stop }), "STOP");
    await refused(lake.exportStack({ ...request, revisions: [{ ...small, rows: 3 }] }, hooks), "EXPORT_ROWS_DIFFER");
    const parts = await lake.exportStack(request, hooks);
    const [kenya, ...thailand] = await Promise.all(parts.map((part) => csvOf(lake, "all", part)));
    expect(kenya.map(({ pid, weight, age }) => [pid, weight && Number(weight), age]).sort()).toEqual([
      ['a,"b"\n', "", ""],
      ["null", 1e21, ""],
    ]);
    expect(thailand.length).toBeGreaterThan(1);
    expect(
      thailand
        .flat()
        .map(({ pid }) => pid)
        .sort(),
    ).toEqual(many.toSorted());
    expect(await worker().lake.exportStack(request, hooks)).toEqual(parts.map((part) => ({ ...part, isReused: true })));

    await lake.pruneExports("all", new Set([parts[0].id]));
    await refused(csvOf(lake, "all", parts[1]), "EXPORT_GONE");
    expect(await lake.exportStack(request, hooks)).toEqual(parts.map((part, i) => ({ ...part, isReused: i === 0 })));
  });

  test("shares parts of both formats between the stacks, and purges them from one", async () => {
    const { lake, load } = await open();
    const weights = { name: "weight", type: "double", values: [0.1, null] };
    const kenya = await load("KEN_2016_LFS_V01", [...people("a", "b"), weights]);
    for (const stack of ["all", "ouo"]) await lake.replaceSlot(stack, kenya, [kenya]);
    const exported = async (stack) =>
      lake.exportStack(await requestFor(lake, stack, { formats: ["csv", "stata"], title: stack }), hooks);
    const stataOf = (stack, { id }) => lake.withLocalPart(stack, id, (path) => stataRows([readFileSync(path)]));

    const [all, ouo] = [await exported("all"), await exported("ouo")];
    expect([...all, ...ouo].map(({ fileName, isReused }) => [fileName, isReused])).toEqual([
      ["gld_harmonized_all_KEN.zip", false],
      ["gld_harmonized_all_KEN_stata.zip", false],
      ["gld_harmonized_ouo_KEN.zip", true],
      ["gld_harmonized_ouo_KEN_stata.zip", true],
    ]);
    const rows = await stataOf("ouo", ouo[1]);
    expect(rows.map(({ pid, weight, quarter }) => [pid, weight, quarter])).toEqual([
      ["a", 0.1, "NA"],
      ["b", null, "NA"],
    ]);
    expect(await csvOf(lake, "ouo", ouo[0])).toEqual(await csvOf(lake, "all", all[0]));

    await lake.replaceSlot("ouo", kenya, []);
    await lake.purge("ouo", new Set());
    expect(await lake.countStackRows("ouo")).toMatchObject({ labelsOnDisk: [], damagedFiles: [] });
    for (const part of ouo) await refused(stataOf("ouo", part), "EXPORT_GONE");
    expect(await stataOf("all", all[1])).toEqual(rows);
  });

  test("follows a dictionary that adds, relabels, removes and retypes columns", async () => {
    const { lake, load, worker, rows, fields } = await open();
    const weighted = (pid, weight) => [...people(pid), { name: "weight", type: "double", values: [weight] }];
    const kenya = await load("KEN_2016_LFS_V01", [...weighted("k", 2), { name: "male", type: "byte", values: [1] }]);
    const uganda = await load("UGA_2017_LFS_V01", weighted("u", 1.5));
    for (const revision of [kenya, uganda]) await lake.replaceSlot("all", revision, [revision]);

    const changes = { male: {}, pid: { label: HOSTILE }, age: null };
    const second = smallDictionary(changes);
    for (const revision of [kenya, uganda]) await worker(second).lake.replaceSlot("all", revision, [revision]);
    expect((await lake.stackContents("all")).map(({ dictionaryDigest }) => dictionaryDigest)).toEqual([
      second.digest,
      second.digest,
    ]);
    expect(await rows("all")).toMatchObject([
      { pid: "k", male: 1 },
      { pid: "u", male: null },
    ]);
    expect(await fields("all")).toContainEqual(["pid", HOSTILE]);
    expect((await lake.stackHead("all")).columns.map(({ name }) => name)).not.toContain("age");

    const third = worker(smallDictionary({ ...changes, weight: { type: "integer" } })).lake;
    await refused(third.replaceSlot("all", kenya, [kenya]), "STACK_RETYPE_LOSES");
    await third.replaceSlot("all", kenya, [kenya], undefined, labels(uganda));
    expect(await rows("all")).toMatchObject([
      { pid: "k", weight: 2 },
      { pid: "u", weight: null },
    ]);
    expect((await third.stackHead("all")).columns).toContainEqual({ name: "pid", type: "string", label: HOSTILE });
  });

  test("a table without history is made once from a source, and a killed replacement is finished", async () => {
    const { lake, worker, rows, pidsInStorage } = await open();
    const columns = [
      { name: "pid", type: "string", comment: "Who" },
      { name: "value", type: "double", comment: "What" },
    ];
    const replace = (on, source, makeRows, beforeCommit = async () => {}) =>
      on.replaceWithoutHistory("gld_indicators", { source, columns, makeRows, beforeCommit });
    const [a, b] = [
      { pid: "a", value: 0.1 },
      { pid: "b", value: null },
    ];

    expect(await lake.isAsReplaced("gld_indicators")).toBe(true);
    await replace(lake, "both", async () => [a, b]);
    expect(await lake.isAsReplaced("gld_indicators")).toBe(true);
    await replace(worker().lake, "both", stop);
    await refused(
      replace(lake, "one", async () => [b], stop),
      "STOP",
    );
    expect(await rows("gld_indicators")).toEqual([a, b]);

    let calls = 0;
    await refused(
      replace(
        lake,
        "one",
        async () => [b],
        async () => void (calls++ > 0 && (await stop())),
      ),
      "STOP",
    );
    expect([await rows("gld_indicators"), await pidsInStorage("gld_indicators")]).toEqual([[b], ["a", "b"]]);
    expect(await lake.isAsReplaced("gld_indicators")).toBe(false);
    await replace(worker().lake, "one", stop);
    expect(await lake.isAsReplaced("gld_indicators")).toBe(true);
    expect([await rows("gld_indicators"), await pidsInStorage("gld_indicators")]).toEqual([[b], ["b"]]);
    await expect(rows("gld_indicators", 0)).rejects.toThrow();
  });

  test("overwrites a summary only when it changes, and finds nothing amiss when probed", async () => {
    const { lake, worker, rows, fields } = await open();
    const columns = [
      { name: "country", type: "string", comment: HOSTILE },
      { name: "M_version", type: "integer", comment: "Master" },
      { name: "published", type: "boolean", comment: "Whether" },
    ];
    const content = [{ country: HOSTILE, M_version: null, published: true }];
    expect(await lake.readSummary("gld_availability", ["country"])).toEqual([]);
    expect(await lake.writeSummary("gld_availability", columns, [])).toBe(0);
    expect(await lake.writeSummary("gld_availability", columns, content)).toBe(1);
    expect(await worker().lake.writeSummary("gld_availability", columns, content)).toBe(1);
    expect(await rows("gld_availability")).toEqual(content);
    expect(await lake.readSummary("gld_availability", ["published", "M_version", "country"])).toEqual([
      ["true", null, HOSTILE],
    ]);
    expect(await fields("gld_availability")).toEqual(columns.map(({ name, comment }) => [name, comment]));

    const findings = await lake.probe();
    expect(findings.length).toBeGreaterThan(2);
    expect(findings.filter(({ ok }) => !ok)).toEqual([]);
    expect(await lake.removeLeftovers()).toBe(0);
  });
}

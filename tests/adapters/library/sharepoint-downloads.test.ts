import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { QuickXorHash } from "@/lib/adapters/library/sharepoint/quick-xor-hash";
import { slowQuickXorHash } from "@/tests/stand-ins/graph-drive";
import { aSharePointLibrary } from "./libraries";

const noise = (seed, length) => createHash("shake128", { outputLength: length }).update(seed).digest();
const DATA = noise("data", 1_000_000);

async function servedAs(answer, name = "a.dta", content = DATA) {
  const opened = await aSharePointLibrary({ content: answer });
  opened.write(name, content);
  const file = await opened.listed(name);
  const { downloads } = opened.graph;
  return {
    ...opened,
    file,
    downloads,
    arrivesWhole: async () => expect((await opened.read(file)).equals(content)).toBe(true),
    resumed: () => downloads.requests.map(({ headers }) => /^bytes=[1-9]\d*-$/.test(headers.range)),
    onDisk: () => readdirSync(join(opened.dataDir, "tmp")),
  };
}

describe("quickXorHash", () => {
  test.each([
    ["", "AAAAAAAAAAAAAAAAAAAAAAAAAAA="],
    ["4a", "SgAAAAAAAAAAAAAAAQAAAAAAAAA="],
    ["b5b4", "taAFAAAAAAAAAAAAAgAAAAAAAAA="],
    ["d9fbb1841257b695857bc74e7dd19e1f", "O9tHLAghgSvYohKFyMMxnNCHaHg="],
    [Buffer.from(Array.from({ length: 1000 }, (_, at) => at % 251)).toString("hex"), "KbphcpColXb1/3Wm950vUzeX1es="],
  ])("gives published value %#", (hex, expected) => {
    const bytes = Buffer.from(hex, "hex");
    expect([new QuickXorHash().update(bytes).digest(), slowQuickXorHash(bytes)]).toEqual([expected, expected]);
  });

  test("does not depend on how the bytes arrive", () => {
    const property = fc.property(
      fc.array(fc.uint8Array({ maxLength: 400, size: "max" }), { maxLength: 5 }),
      (chunks) => {
        const hash = chunks.reduce((sum, chunk) => sum.update(chunk), new QuickXorHash());
        expect(hash.digest()).toBe(slowQuickXorHash(Buffer.concat(chunks)));
      },
    );
    fc.assert(property, { seed: 1 });
  });
});

describe("a download from another host", () => {
  test("is resumed each time from a new address, and never with the token", async () => {
    const { downloads, arrivesWhole, resumed, onDisk } = await servedAs("pre-authenticated address");
    downloads.next("cut", { times: 2 });
    downloads.next("expired");
    await arrivesWhole();
    expect(resumed()).toEqual([false, true, true, true]);
    expect(downloads.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
    expect(onDisk()).toEqual([]);
  });

  test("that keeps being refused fails alone, and its address is in no error", async () => {
    const { downloads, read, file } = await servedAs("pre-authenticated address");
    downloads.next("expired", { times: 10 });
    const error = await read(file).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "DOWNLOAD_FAILED", message: expect.stringContaining("answered 401") });
    expect(inspect(error, { depth: null })).not.toMatch(/SECRET|tempauth/);
  });

  test("with pre-authentication off is an outage, which names the administrator's setting", async () => {
    const { downloads, library, read, file } = await servedAs("plain address");
    const advice = expect.stringContaining("-UseGraphUrlIsEnabled");
    await expect(read(file)).rejects.toMatchObject({ code: "LIBRARY_UNREACHABLE", nextStep: advice });
    expect((await library.probe()).at(-1)).toMatchObject({ ok: false, detail: advice });
    expect(downloads.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });
});

describe.each(["pre-authenticated address", "Graph address", "bytes"])(
  "a download that Graph answers with %s",
  (answer) => {
    const withFile = (name?, content?) => servedAs(answer, name, content);

    test("passes the probe, and is resumed where it was cut", async () => {
      const { library, downloads, arrivesWhole, resumed } = await withFile();
      downloads.next("cut", { times: 2 });
      await arrivesWhole();
      expect(resumed()).toEqual([false, true, true]);
      expect(downloads.requests.map(({ headers }) => headers["accept-encoding"])).toEqual(
        Array(3).fill(expect.stringMatching(/^identity(, identity)?$/)),
      );
      expect((await library.probe()).at(-1)).toMatchObject({ check: "SharePoint download", ok: true });
    });

    test("goes on for as long as it gets further", async () => {
      const { downloads, arrivesWhole } = await withFile("a.dta", noise("long", 2_500_000));
      downloads.next("cut", { times: 6 });
      await arrivesWhole();
      expect(downloads.requests).toHaveLength(7);
    });

    test.each([
      ["ignore-range", [false, true]],
      ["corrupt", [false, true, false]],
    ])("starts again after %s", async (fault, expected) => {
      const { downloads, arrivesWhole, resumed } = await withFile();
      downloads.next("cut");
      downloads.next(fault);
      await arrivesWhole();
      expect(resumed()).toEqual(expected);
    });

    test("is not resumed from a file that was replaced meanwhile", async () => {
      const { downloads, write, read, file } = await withFile();
      downloads.next("cut", { meanwhile: () => write("a.dta", noise("other", DATA.length)) });
      await expect(read(file)).rejects.toMatchObject({ code: "FILE_CHANGING" });
      expect(downloads.requests).toHaveLength(1);
    });

    test.each([
      ["corrupt", /does not have the size and hash/, true],
      ["enrich", /does not have the size and hash/, true],
      ["proxy-page", /could not be downloaded/, true],
      ["hang-up", /did not answer/, true],
      ["malware", /flagged a\.dta as malware/, false],
    ])("that keeps meeting %s is never lent, and its address is in no error", async (fault, message, transient) => {
      const { library, downloads, file, onDisk, adapterState } = await withFile("a.dta", noise("short", 500));
      downloads.next(fault, { times: 10 });
      const error = await library.withLocalCopy(file, () => expect.unreachable()).catch((thrown) => thrown);
      expect(error).toMatchObject({ message: expect.stringMatching(message), transient });
      expect(inspect([error, adapterState.notes], { depth: null, maxStringLength: null })).not.toMatch(
        /SECRET|tempauth/,
      );
      expect(onDisk()).toEqual([]);
    });

    test("of an Office file may differ from its hash, but must be an Office file and come in one piece", async () => {
      const workbook = Buffer.concat([Buffer.from("PK\x03\x04"), DATA]);
      const { downloads, read, file, resumed } = await withFile("Questionnaire.xlsx", workbook);
      for (const fault of ["cut", "proxy-page", "enrich"]) downloads.next(fault);
      expect(String((await read(file)).subarray(workbook.length))).toBe("<properties/>");
      expect(resumed()).toEqual([false, false, false]);
    });

    test("of a data file waits until the last one is off the disk, while READMEs and programs go past", async () => {
      const { library, write, read, downloads, onDisk } = await withFile("a.dta", Buffer.from("a"));
      for (const name of ["b.dta", "c.zip", "ReadMe.xlsx", "a.do"]) write(name);
      const files = Object.fromEntries((await library.list()).files.map((file) => [file.path, file]));

      const waiting = [];
      const failing = library.withLocalCopy(files["a.dta"], async () => {
        waiting.push(
          ...["b.dta", "c.zip"].map((name) => library.withLocalCopy(files[name], async () => onDisk().length)),
        );
        for (const name of ["ReadMe.xlsx", "a.do"]) await read(files[name]);
        throw new Error(downloads.requests.map(({ name }) => name).join());
      });
      await expect(failing).rejects.toThrow(/^a\.dta,ReadMe\.xlsx,a\.do$/);
      expect(await Promise.all(waiting)).toEqual([1, 1]);
    });
  },
);

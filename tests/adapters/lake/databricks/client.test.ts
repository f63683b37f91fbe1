import { mkdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { chunkToParquet } from "@/lib/adapters/lake/chunk-to-parquet";
import { Staging } from "@/lib/adapters/lake/databricks/staging";
import { tokenSource } from "@/lib/adapters/lake/databricks/token";
import { Volume } from "@/lib/adapters/lake/databricks/volume";
import { Warehouse } from "@/lib/adapters/lake/databricks/warehouse";
import { Workspace } from "@/lib/adapters/lake/databricks/workspace";
import { readDatabricksSettings } from "@/lib/core/settings/databricks";
import { anAdapterState } from "@/tests/adapters/catalog/a-study";
import { startDatabricks } from "@/tests/stand-ins/databricks/workspace";
import { filesUnder } from "@/tests/support/lake";
import { scratch } from "@/tests/support/scratch";

const numbered = (count) =>
  Array.from({ length: count }, (_, row) => [row === 1 ? null : row === 2 ? "null" : `${row}`]);
const SUBMIT = /^POST .*statements$/;

/** The client against the stand-in, whose engine answers `SELECT n` with n rows. */
async function connect({ identity = "env", env = {} } = {}) {
  const databricks = await startDatabricks({
    engine: async (sql) => ({ columns: ["n"], rows: numbered(Number(/\d+/.exec(sql) ?? 0)) }),
  });
  const settings = readDatabricksSettings({ ...databricks[identity], ...env });
  const pauses = [];
  const workspace = new Workspace(settings.host, tokenSource(settings), async (ms) => pauses.push(ms));
  const adapterState = anAdapterState();
  const warehouse = new Warehouse(workspace, settings.warehouseId, adapterState);
  const volume = new Volume(workspace, `/Volumes/main/${settings.schema}/files`);

  async function download(sql) {
    const [path, rows] = [join(scratch(), "chunk"), []];
    await warehouse.download(
      sql,
      path,
      async () => -rows.length + rows.push(...JSON.parse(readFileSync(path, "utf8"))),
    );
    return rows;
  }
  const states = () => databricks.statements.all().map(({ state }) => state);
  return {
    ...databricks,
    control: databricks.statements.control,
    pauses,
    adapterState,
    warehouse,
    volume,
    download,
    states,
  };
}

const refused = (call, error) => expect(call).rejects.toMatchObject(error);

describe("requests", () => {
  test.each(["env", "oauthEnv"])("with %s, a token that has ended is renewed", async (identity) => {
    const { warehouse, revokeTokens, requests } = await connect({ identity });
    await warehouse.query("SELECT 1");
    await warehouse.query("SELECT 1");
    revokeTokens();
    expect(await warehouse.query("SELECT 1")).toEqual([{ n: "0" }]);
    expect(requests.filter((line) => line.includes("oidc"))).toHaveLength(identity === "env" ? 0 : 2);
  });

  test("a statement one byte over 16 MiB is refused before any request", async () => {
    const { warehouse, requests } = await connect();
    await refused(warehouse.query("SELECT 1".padEnd(16 * 2 ** 20 + 1)), { code: "DATABRICKS_STATEMENT_TOO_LONG" });
    expect(requests).toEqual([]);
  });

  test("a wrong OAuth secret is named, and not shown", async () => {
    const { warehouse } = await connect({ identity: "oauthEnv", env: { DATABRICKS_CLIENT_SECRET: "mistyped" } });
    const error = await warehouse.query("SELECT 1").catch((thrown) => thrown);
    expect(error).toMatchObject({
      code: "TOKEN_REFUSED",
      nextStep: expect.stringContaining("DATABRICKS_CLIENT_SECRET"),
    });
    expect(error.message + error.nextStep).not.toContain("mistyped");
  });

  test("429 and 503 wait as long as they ask, and an upload is then sent whole", async () => {
    const { volume, volumeDir, faults, pauses } = await connect();
    faults.push(
      { on: /^PUT/, status: 429, headers: { "retry-after": "7" } },
      { on: /^PUT/, status: 503 },
      { on: /^PUT/, hangUp: "before" },
    );
    await volume.writeText("a b/#%?é.txt", "text", scratch());
    expect(pauses).toEqual([7000, 2000, 4000]);
    expect(readFileSync(join(volumeDir, "a b/#%?é.txt"), "utf8")).toBe("text");
  });

  test("throttling that never ends is a failure worth retrying later", async () => {
    const { warehouse, faults } = await connect();
    faults.push(...Array(20).fill({ on: SUBMIT, status: 429 }));
    await refused(warehouse.query("SELECT 1"), { code: "DATABRICKS_BUSY", transient: true });
  });

  test("a redirect is not followed, and a sign-in page is no reply", async () => {
    const { warehouse, faults, requests, env } = await connect();
    faults.push({ on: SUBMIT, status: 307, headers: { location: `${env.DATABRICKS_HOST}/login` } });
    await refused(warehouse.write("t", "DELETE"), { code: "DATABRICKS_UNREACHABLE" });
    expect(requests).toHaveLength(1);
    faults.push({ on: SUBMIT, status: 200, text: "<html>" });
    await refused(warehouse.query("SELECT 1"), { code: "DATABRICKS_BAD_REPLY" });
  });
});

describe("results", () => {
  test("every chunk is read, and NULL stays apart from the text null", async () => {
    const { warehouse, download, control } = await connect();
    expect(await warehouse.query("SELECT 120")).toEqual(numbered(120).map(([n]) => ({ n })));
    expect(await warehouse.query("SELECT 0")).toEqual([]);
    control.linksToExpire = 2;
    expect(await download("SELECT 1500")).toEqual(numbered(1500));
    control.linksToExpire = 9;
    await refused(download("SELECT 1"), {
      code: "DATABRICKS_RESULT_UNREACHABLE",
      message: expect.not.stringContaining("sig="),
    });
  });

  test("the last chunk's link is given only once, so it is tried again as it is", async () => {
    const { download, control } = await connect();
    control.storageFailures = 2;
    expect(await download("SELECT 5")).toEqual(numbered(5));
    control.storageFailures = 9;
    await refused(download("SELECT 5"), { code: "DATABRICKS_RESULT_UNREACHABLE", transient: true });
  });

  test("one that is truncated or short is not used", async () => {
    const { warehouse, download, control, faults } = await connect();
    const incomplete = { code: "DATABRICKS_RESULT_INCOMPLETE" };
    faults.push({ on: /chunks\/1$/, status: 200, json: { data_array: [["one"]] } });
    await refused(warehouse.query("SELECT 60"), incomplete);
    await refused(
      warehouse.download("SELECT 5", join(scratch(), "chunk"), async () => 4),
      incomplete,
    );
    control.truncate = /SELECT/;
    await refused(warehouse.query("SELECT 5"), incomplete);
    await refused(download("SELECT 5"), incomplete);
  });

  test.each(['[["Amina', '[["Amina","2"]]', '[["Amina"]]'])(
    "the chunk %s is refused without being quoted",
    async (text) => {
      const [chunkPath, path] = [join(scratch(), "chunk"), join(scratch(), "rows")];
      writeFileSync(chunkPath, text);
      const error = { code: "DATABRICKS_BAD_REPLY", message: expect.not.stringContaining("Amina") };
      await refused(chunkToParquet({ chunkPath, path, fields: [{ name: "age", type: "integer" }] }), error);
    },
  );

  test.each([
    [
      "[CAST_INVALID_INPUT] The value 'Amina' cannot be cast",
      "22018",
      "DATABRICKS_STATEMENT_FAILED",
      "CAST_INVALID_INPUT",
      false,
    ],
    ["[DELTA_CONCURRENT_APPEND] Amina's update", "2D521", "DATABRICKS_CONFLICT", "DELTA_CONCURRENT_APPEND", true],
    [
      "[RequestId=9e42-05bc ErrorClass=INVALID_PARAMETER_VALUE.INVALID_FIELD_LENGTH] Amina is too long",
      "",
      "DATABRICKS_TOO_LONG",
      "INVALID_PARAMETER_VALUE.INVALID_FIELD_LENGTH",
      false,
    ],
    [
      "[RequestId=9e42 ErrorClass=INVALID_PARAMETER_VALUE] Amina",
      "",
      "DATABRICKS_STATEMENT_FAILED",
      "INVALID_PARAMETER_VALUE",
      false,
    ],
    ["[RequestId=9e42 ErrorClass=PERMISSION_DENIED] No MODIFY", "", "DATABRICKS_DENIED", "No MODIFY", false],
    ["[ErrorClass=INVALID_PARAMETER_VALUE] Amina", "", "DATABRICKS_STATEMENT_FAILED", "INVALID_PARAMETER_VALUE", false],
    ["The cluster died reading Amina", "", "DATABRICKS_STATEMENT_FAILED", "BAD_REQUEST", true],
    ["[INSUFFICIENT_PERMISSIONS] User does not have MODIFY", "42501", "DATABRICKS_DENIED", "not have MODIFY", false],
  ])("%s, under HTTP 200, is a failure that quotes no value", async (error, sqlState, code, shown, transient) => {
    const { warehouse, overrides } = await connect();
    overrides.push({ on: /./, answer: async () => ({ error, sqlState }) });
    for (const call of [() => warehouse.query("SELECT 1"), () => warehouse.write("t", "DELETE")]) {
      const thrown = await call().catch((failure) => failure);
      expect(thrown).toMatchObject({ code, transient, message: expect.stringContaining(shown) });
      expect(thrown.message).not.toContain("Amina");
    }
  });
});

describe("writes", () => {
  /** Leaves a write pending, as a worker does that dies while it waits. */
  async function abandon({ warehouse, control, faults }) {
    control.hold = /INSERT/;
    faults.push({ on: /^GET .*statements/, status: 400 });
    await expect(warehouse.write("t", "INSERT")).rejects.toThrow();
  }

  test("one whose reply is lost is not sent again, though a query is", async () => {
    const { warehouse, faults, states } = await connect();
    faults.push({ on: SUBMIT, hangUp: "after" });
    await refused(warehouse.write("t", "INSERT"), { code: "DATABRICKS_UNREACHABLE", transient: true });
    expect(states()).toHaveLength(1);
    faults.push({ on: SUBMIT, hangUp: "after" });
    expect(await warehouse.query("SELECT 1")).toHaveLength(1);
  });

  test.each([
    [0, []],
    [1, ["CANCELED"]],
  ])("a worker that loses its lease after %i notes leaves nothing running", async (notes, left) => {
    const { warehouse, adapterState, control, states } = await connect();
    control.hold = /INSERT/;
    adapterState.write = async () => (notes-- > 0 ? undefined : Promise.reject(new Error("Lease lost")));
    await expect(warehouse.write("t", "INSERT")).rejects.toThrow("Lease lost");
    expect(states()).toEqual(left);
  });

  test("a successor awaits what was noted", async () => {
    const client = await connect();
    await abandon(client);
    client.faults.push({ on: /^GET/ }, { on: /^GET/, meanwhile: client.statements.release });
    await client.warehouse.finishStatements("t", "await");
    expect(client.states()).toEqual(["SUCCEEDED"]);
  });

  test.each([
    [false, "CANCELED"],
    [true, "SUCCEEDED"],
  ])("a successor cancels it, and waits for its end (too late: %s)", async (isTooLate, state) => {
    const client = await connect();
    await abandon(client);
    client.control.cancelComesTooLate = isTooLate;
    await client.warehouse.finishStatements("another table", "cancel");
    expect(client.states()).toEqual(["PENDING"]);
    await client.warehouse.finishStatements("t", "cancel");
    expect(client.states()).toEqual([state]);
  });

  test("a statement that Databricks has forgotten holds nothing up", async () => {
    const { warehouse, adapterState } = await connect();
    await adapterState.write("statement t", "of-last-week");
    await warehouse.finishStatements("t", "await");
    await warehouse.write("t", "INSERT");
    expect(adapterState.pages.size).toBe(0);
  });
});

describe("the volume", () => {
  test("a file over 5 GiB, or a path that leaves our folder, is refused before any request", async () => {
    const { volume, requests } = await connect();
    const path = join(scratch(), "sparse");
    writeFileSync(path, "");
    truncateSync(path, 5 * 2 ** 30 + 1);
    await refused(volume.upload(path, "large"), { code: "DATABRICKS_FILE_TOO_LARGE" });
    await refused(volume.removeFolder("exports/.."), { code: "NAME_UNUSABLE" });
    expect(requests).toEqual([]);
  });

  test("staged files go when their load fails, or an hour after it was killed", async () => {
    const { volume, volumeDir } = await connect();
    for (const [folder, minutes] of [
      ["old", 61],
      ["young", 50],
    ]) {
      mkdirSync(join(volumeDir, "staging", folder), { recursive: true });
      for (let part = 0; part < 7; part++) {
        const [path, then] = [join(volumeDir, "staging", folder, `${part}`), Date.now() / 1000 - 60 * minutes];
        writeFileSync(path, "");
        utimesSync(path, then, then);
      }
    }
    const staging = new Staging(volume);
    await expect(
      staging.withLocalCopy("label", [import.meta.filename], () => Promise.reject(new Error("No"))),
    ).rejects.toThrow("No");
    expect(await staging.removeLeftovers()).toBe(7);
    expect(filesUnder(volumeDir).map((path) => path.split("/")[1])).toEqual(Array(7).fill("young"));
  });
});

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { quickDataFolder, runCli, startServer } from "@/tests/support/cli";
import { readTable } from "@/tests/support/delta";
import { libraryAt, named } from "@/tests/support/library";
import { scratch } from "@/tests/support/scratch";

const SLOW = { timeout: 400_000 };
const [V1, V2] = [1, 2].map((adaptation) => named("KEN_2016_LFS", adaptation));
const PIDS_OF_V1 = [0, 1, 2].map((row) => `${V1}#${row}`);

const pidsIn = async (table) => (await readTable(table)).map(({ pid }) => pid);

function installation() {
  const root = scratch();
  mkdirSync(join(root, "library"));
  return { root, data: join(root, "data"), library: libraryAt(join(root, "library")) };
}

test.concurrent.for([
  "frobnicate",
  "approve --clean",
  "approve --as Ana",
  "approve X --clean --as Ana",
  "approve --version X --as Ana",
  "approve X --classification public --as Ana",
  "stacking approve --as Ana",
  "stacking set KEN-2016 --as Ana",
  "login Ana --role king",
  "sync X",
  "restrict X --as Ana",
  "restrict X --scope world --reason Asked --as Ana",
  "metadata export",
  "metadata export sheet.csv",
  "metadata import sheet.csv",
  "serve --port http",
  "convert one.dta",
])("a wrong call exits 2 and touches nothing: %s", async (call) => {
  const { code, stdout, stderr } = await runCli([...call.split(" "), "--data", "/nonexistent/data"]);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("--help");
});

test("convert needs no database, and a bad file leaves nothing behind", async () => {
  const { root, library } = installation();
  const file = library.writeData(V1);
  expect(await runCli(["convert", file, join(root, "table")])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("3 rows of 5 variables"),
  });
  expect(await pidsIn(join(root, "table"))).toEqual(PIDS_OF_V1);

  writeFileSync(file, readFileSync(file).subarray(0, 900));
  expect(await runCli(["convert", file, join(root, "bad")])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(`${V1}_ALL.dta`),
  });
  expect(readdirSync(root).sort()).toEqual(["library", "table"]);
});

test("beside a server, the commands use its worker, and Ctrl-C stops every process", SLOW, async () => {
  const { data, library } = installation();
  library.add(V1, { columns: { age: ["byte", 30], lstatus: ["byte", [1, 2, 3]] } });
  library.add(V2, { readme: "unfilled" });
  const server = await startServer(quickDataFolder(data, library.root), { GLD_SECOND_PERSON: "on" });
  onTestFinished(server.stop);
  const cli = (...args) => runCli([...args, "--data", data]);
  const json = async (...args) => JSON.parse((await cli(...args, "--json")).stdout);

  const health = await fetch(`${server.origin}/api/health`);
  expect([health.status, health.headers.get("keep-alive")]).toEqual([200, "timeout=300"]);
  expect(await cli("serve", "--port", "0")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already serving"),
  });
  expect((await cli("login", "Ana", "--role", "viewer")).stdout).toMatch(
    new RegExp(`^${server.origin}/sign-in\\?token=\\S+\n$`),
  );

  expect(await cli("approve", V2, "--classification", "official-use", "--as", "Ana")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Give a reason"),
  });
  expect(
    await cli(
      "approve",
      V1.toLowerCase(),
      V2,
      "--classification",
      "official-use",
      "--reason",
      "Checked",
      "--as",
      "Ana",
    ),
  ).toMatchObject({ code: 0 });
  expect(
    await cli("stacking", "set", "ken-2016", V1, "--reason", "The second is doubtful", "--as", "Ana"),
  ).toMatchObject({ code: 0 });
  expect(await pidsIn(join(data, "lake/gld_harmonized_all"))).toEqual(PIDS_OF_V1);
  expect(await json("stacking")).toMatchObject([
    {
      slot: "KEN-2016",
      state: "overridden",
      decision: [V1],
      proposal: [V2],
      candidates: [{ version: V2 }, { version: V1 }],
    },
  ]);
  expect(await json("versions")).toMatchObject([
    { filename: V1, stacking: 1, stacked_ouo_table_version: 1, published: false },
    { filename: V2, stacking: 0 },
  ]);
  expect(await json("profile", V1)).toMatchObject({
    rows: 3,
    variables: expect.arrayContaining([expect.objectContaining({ name: "lstatus", frequencies: [], pooled: 3 })]),
    indicators: { participation: null, unemployment: null, employment: null },
  });

  const [csv, xlsx] = ["in.csv", "out.xlsx"].map((name) => join(data, "..", name));
  writeFileSync(
    csv,
    "Survey metadata\n\nSurvey;Country;Survey Extended;Notes\nlfs;ken;Labour Force Survey;=1+1\nHIES;ALB;;\n",
  );
  expect(await cli("metadata", "import", csv, "--as", "Ana")).toMatchObject({
    code: 0,
    stdout: "Read 2 rows: 2 new rows, 2 cells changed.\n",
  });
  expect(await json("metadata", "export")).toMatchObject([
    { country: "ALB", survey: "HIES", Notes: null },
    { country: "KEN", survey: "LFS", Notes: "=1+1" },
  ]);
  await cli("metadata", "export", xlsx);
  expect((await cli("metadata", "import", xlsx, "--as", "Ana")).stdout).toBe(
    "Read 2 rows: 0 new rows, 0 cells changed.\n",
  );

  expect(await cli("preview", V1)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Labour Force Survey 2016"),
  });
  expect(await cli("publish", V1, "--as", "Ana")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not signed off"),
  });
  expect(await cli("sign-off", V1, "--as", "Ana")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("another approver"),
  });
  await cli("preview", "ouo", "--as", "Ben");
  expect(await cli("sign-off", "ouo", "--as", "Ben")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("You drafted"),
  });

  process.kill(-server.child.pid, "SIGINT");
  expect((await server.ended).code).toBe(0);
  expect(() => process.kill(-server.child.pid, 0)).toThrow("ESRCH");
});

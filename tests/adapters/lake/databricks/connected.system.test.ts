import { expect, onTestFinished, test } from "vitest";
import { liveWorkers } from "@/lib/core/runs/workers";
import { describeWithSpark, viewOf } from "@/tests/adapters/lake/contract-lakes";
import { startDatabricks } from "@/tests/stand-ins/databricks/workspace";
import { startGraphStandIn } from "@/tests/stand-ins/graph";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { runCli, startCli } from "@/tests/support/cli";
import { withDatabase } from "@/tests/support/database";
import { libraryAt, named } from "@/tests/support/library";
import { scratch } from "@/tests/support/scratch";
import { marksOf } from "@/tests/support/world";
import { csvRows } from "@/tests/support/zip";

const [KENYA, THAILAND, EGYPT] = ["KEN_2016_LFS", "THA_2021_LFS-Q2", "EGY_2010_LFS"].map((survey) => named(survey));

describeWithSpark("With every connection set", () => {
  const database = withDatabase();

  test("two worker processes that share no disk take SharePoint's surveys to a release, and purge one", async () => {
    const library = libraryAt(scratch());
    for (const name of [KENYA, THAILAND]) library.add(name);
    library.add(EGYPT, { readme: "confidential" });
    const [graph, catalog] = [await startGraphStandIn(library.root), await startMicrodataStandIn()];
    for (const { close } of [graph, catalog]) onTestFinished(close);
    const databricks = await startDatabricks();
    const env = { ...graph.env, ...catalog.env, ...databricks.oauthEnv, DATABASE_URL: database.url };

    const folders = [scratch(), scratch()];
    for (const folder of folders) {
      const { child, ended } = startCli(["worker", "--data", folder], env);
      onTestFinished(async () => void (child.kill(), await ended));
    }
    await expect.poll(() => liveWorkers(database.db), { timeout: 60_000 }).toHaveLength(2);
    async function cli(call) {
      const { code, stdout, stderr } = await runCli([...call.split(" "), "--data", folders[0]], env);
      expect(code, `${call}\n${stdout}\n${stderr}`).toBe(0);
    }

    await cli("doctor");
    for (const call of ["sync", "approve --clean --as Ana", "stacking approve --all --as Ana"]) await cli(call);
    for (const call of ["preview ouo", "sign-off ouo --as Ben", "publish ouo --as Ben"]) await cli(call);
    const { published, files } = catalog.studies.get("DDI_GLD_HARMONIZED_OUO_V1_WB");
    const zips = [...files].flatMap(([name, bytes]) => (name.endsWith(".zip") ? [bytes] : []));
    expect([published, marksOf(csvRows(zips))]).toEqual([true, { [KENYA]: 3, [THAILAND]: 3 }]);

    library.writeReadme(KENYA, "confidential");
    for (const call of ["sync", "verify"]) await cli(call);
    const { rows, pidsInStorage } = viewOf(databricks);
    expect(marksOf((await pidsInStorage("ouo")).map((pid) => ({ pid })))).toEqual({ [THAILAND]: 3 });
    expect(marksOf(await rows("all"))).toEqual({ [EGYPT]: 3, [KENYA]: 3, [THAILAND]: 3 });
    expect(await database.db.run.count({ where: { status: { not: "SUCCEEDED" } } })).toBe(0);
  });
});

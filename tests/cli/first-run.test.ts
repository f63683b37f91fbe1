import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runCli } from "../support/cli";
import { startDatabase } from "../support/database";
import { readTable } from "../support/delta";
import { libraryAt, named } from "../support/library";
import { scratch } from "../support/scratch";
import { marksOf } from "../support/world";

const SLOW = { timeout: 400_000 };
const [V1, V2] = [1, 2].map((adaptation) => named("KEN_2016_LFS", adaptation));

test("with no server, the commands go from a new data folder to a deposit and a release", SLOW, async () => {
  const root = scratch();
  const [data, library] = [join(root, "data"), libraryAt(join(root, "library"))];
  // On a PostgreSQL server where there is one.
  const postgres = process.env.GLD_TEST_POSTGRES && (await startDatabase());
  if (postgres) onTestFinished(postgres.close);
  const cli = (...args) => runCli([...args, "--data", data], { DATABASE_URL: postgres?.url ?? "" });
  library.add(V1);
  writeFileSync(library.dataFileOf(library.add(V2)), "half a file");

  expect(await cli("sync", "--library", library.root)).toMatchObject({
    code: 1,
    stdout: "2 versions: 2 new, 1 ingested, 1 failed.\n",
    stderr: expect.stringContaining(`Failed: ${V2}`),
  });
  expect(existsSync(join(data, "database"))).toBe(!postgres);
  expect(await cli("approve", "--clean", "--as", "Ana")).toMatchObject({
    code: 0,
    stdout: "Approved 1 clean version.\n",
  });
  expect(await cli("stacking", "approve", "--all", "--as", "Ana")).toMatchObject({
    code: 0,
    stdout: "Approved 1 slot.\n",
  });
  expect(marksOf(await readTable(join(data, "lake/gld_harmonized_ouo")))).toEqual({ [V1]: 3 });

  const { stdout: record } = await cli("preview", V1);
  expect(await cli("sign-off", V1, "--as", "Ben")).toMatchObject({ code: 0 });
  expect(await cli("publish", V1, "--as", "Ana")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Deposited /),
  });
  expect(readFileSync(join(data, `catalog/DDI_${V1}_WB/DDI_${V1}_WB.json`), "utf8")).toBe(record);

  const release = JSON.parse((await cli("preview", "ouo")).stdout);
  expect(release.idno).toBe("DDI_GLD_HARMONIZED_OUO_V1_WB");
  expect(await cli("sign-off", "ouo", "--as", "Ben")).toMatchObject({ code: 0 });
  expect(await cli("publish", "ouo", "--as", "Ana")).toMatchObject({ code: 0 });
  expect(await cli("preview", "ouo")).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing to release") });
  expect(await cli("export", "GLD_HARMONIZED_OUO_V1", join(root, "again"))).toMatchObject({ code: 0 });
  for (const name of ["gld_harmonized_ouo_KEN.zip", "GLD_HARMONIZED_OUO_V1_manifest.csv"])
    expect(readFileSync(join(root, "again", name))).toEqual(readFileSync(join(data, "catalog", release.idno, name)));
});

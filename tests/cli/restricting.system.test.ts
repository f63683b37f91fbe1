import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { quickDataFolder, runCli, startServer } from "@/tests/support/cli";
import { readTable } from "@/tests/support/delta";
import { libraryAt, named } from "@/tests/support/library";
import { scratch } from "@/tests/support/scratch";

test("data are restricted, withheld and withdrawn from the command line", { timeout: 400_000 }, async () => {
  const root = scratch();
  const library = libraryAt(mkdirSync(join(root, "library"), { recursive: true }));
  const [ken, gha] = [named("KEN_2016_LFS"), named("GHA_2017_GLSS")].map((name) => library.add(name));
  const data = quickDataFolder(join(root, "data"), library.root);
  onTestFinished((await startServer(data)).stop);
  const cli = (call) => runCli([...call.split(" "), "--data", data]);
  async function succeed(call) {
    const result = await cli(call);
    expect(result.code, result.stderr).toBe(0);
    return result;
  }
  const inbox = async () =>
    JSON.parse((await succeed("inbox --json")).stdout).map(({ kind, title }) => `${kind} ${title}`);
  const open = async () => (await readTable(join(data, "lake/gld_harmonized_ouo"))).length;
  const why = "--reason Asked --as Ana";

  await succeed("sync");
  for (const call of ["approve --clean", "stacking approve --all", "preview ouo", "sign-off ouo", "publish ouo"])
    await succeed(`${call} --as Ana`);

  expect(await succeed(`restrict ${ken} --scope country ${why}`)).toMatchObject({
    stdout: "Restricted every survey of KEN: 1 survey. The purge of the Official Use stack is verified.\n",
    stderr: expect.stringContaining("gld-curator withdraw GLD_HARMONIZED_OUO_V1"),
  });
  expect([await open(), (await inbox())[0]]).toEqual([3, "exposure GLD_HARMONIZED_OUO_V1"]);

  const catalog = join(data, "catalog");
  renameSync(catalog, `${catalog}.away`);
  expect(await cli(`withdraw GLD_HARMONIZED_OUO_V1 ${why}`)).toMatchObject({ code: 1, stdout: "" });
  renameSync(`${catalog}.away`, catalog);
  await succeed(`withdraw GLD_HARMONIZED_OUO_V1 ${why}`);
  expect(existsSync(join(catalog, "DDI_GLD_HARMONIZED_OUO_V1_WB"))).toBe(false);
  expect((await cli(`withdraw ${gha} ${why}`)).code).toBe(1);

  await succeed(`restrict ${ken} --scope country --stop ${why}`);
  await succeed(`withhold ${gha} ${why}`);
  expect(await open()).toBe(0);
  await succeed(`withhold ${gha} --stop ${why}`);
  expect((await succeed("inbox")).stdout).toMatch(new RegExp(`^restricted +${ken}`, "m"));
  expect((await cli(`confirm-restore ${why}`)).code).toBe(1);
});

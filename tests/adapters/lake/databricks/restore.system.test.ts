import { expect, test } from "vitest";
import { readSetting } from "@/lib/core/db/settings";
import { describeWithSpark, viewOf } from "@/tests/adapters/lake/contract-lakes";
import { startDatabricks } from "@/tests/stand-ins/databricks/workspace";
import { clear, withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { makeRestorable } from "@/tests/support/restorable";
import { marksOf } from "@/tests/support/world";

const [KEN, GHA, UGA] = ["KEN_2016_LFS", "GHA_2017_GLSS", "UGA_2019_UNHS"].map((survey) => named(survey));

describeWithSpark("A restore against Databricks", () => {
  const database = withDatabase();

  async function backedUp() {
    const databricks = await startDatabricks();
    const world = await makeRestorable(database, [KEN, GHA], databricks.env);
    await world.backUp();
    return { world, databricks, ...viewOf(databricks) };
  }

  test.for(["readable", "lost"] as const)("over a %s database keeps a later restriction", async (present) => {
    const { world, rows, pidsInStorage } = await backedUp();
    world.library.add(UGA);
    await world.takeIn();
    await world.restrict(KEN);

    await world.restore(present);
    expect(await world.classes(KEN, GHA, UGA)).toEqual(["Confidential", "Official Use", null]);
    expect(marksOf(await rows("all"))).toEqual({ [KEN]: 3, [GHA]: 3 });
    expect(await pidsInStorage("ouo")).toEqual([0, 1, 2].map((row) => `${GHA}#${row}`));
  });

  test("ends although the Official Use stack has been made anew, and takes that table's word for nothing", async () => {
    const { world, databricks, nameOf } = await backedUp();
    const [{ gld_revision: label }] = await databricks.sql(
      `SELECT gld_revision FROM ${nameOf("ouo")} WHERE year = 2016`,
    );
    await world.restrict(KEN);
    await databricks.sql(`DROP TABLE ${nameOf("ouo")}`);
    await databricks.sql(`CREATE TABLE ${nameOf("ouo")} AS SELECT '${label}' AS gld_revision`);

    await clear(world.db);
    await world.replace();
    expect((await world.finish()).status).toBe("SUCCEEDED");
    expect(await world.classes(KEN, GHA)).toEqual(["Confidential", "Official Use"]);
    expect(await readSetting(world.db, "hold")).not.toBeNull();
  });
});

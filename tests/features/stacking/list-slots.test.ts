import { describe, expect, test } from "vitest";
import { auditFilter, listAudit } from "@/lib/features/operations/audit-trail";
import { describeSlot, listCells, slotFilter } from "@/lib/features/stacking/list-slots";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [V1, V2] = [1, 2].map((adaptation) => named("KEN_2016_LFS", adaptation));
const [MAINLAND, ISLAND] = [named("TZA_2014_ILFS-TAN"), named("TZA_2014_ILFS-ZNZ")];

async function overridden(slot, versions, chosen) {
  const world = makeWorld(database);
  for (const [name, options] of Object.entries(versions)) world.library.add(name, options);
  await world.takeIn();
  await world.override(slot, chosen);
  return {
    ...world,
    stacked: async () => Object.keys(await world.marks("all")).sort(),
    note: async () => (await describeSlot(world.db, slot)).assessment.note,
    cell: async (table) => (await listCells(world.db, slotFilter.parse({ table })))[0],
  };
}

describe("an override stands through a withholding", () => {
  test("so bulk approval never brings back the version that it turned down", async () => {
    const world = await overridden("KEN-2016", { [V1]: {}, [V2]: {} }, [V1]);
    await world.act("withhold", { surveyId: "ken_2016_lfs", reason: "Doubts" });
    expect([await world.stacked(), await world.inbox()]).toEqual([[], []]);
    expect(await world.note()).toBe(`Ana chose to stack ${V1}. ken_2016_lfs is withheld.`);
    expect(await world.cell("all")).toMatchObject({ state: "excluded" });

    await world.act("liftWithholding", { surveyId: "ken_2016_lfs", reason: "Sound" });
    await world.takeIn();
    expect([await world.stacked(), await world.inbox()]).toEqual([[], ["contested KEN-2016"]]);
    expect(await world.note()).toContain(`Ana chose to stack ${V1}.`);

    await world.override("KEN-2016", [V1]);
    expect([await world.stacked(), await world.inbox()]).toEqual([[V1], []]);
  });

  test("and keeps the other of its two surveys stacked", async () => {
    const world = await overridden("TZA-2014", { [MAINLAND]: {}, [ISLAND]: {} }, [MAINLAND, ISLAND]);
    await world.act("withhold", { surveyId: "tza_2014_ilfs_tan", reason: "Doubts" });
    expect([await world.stacked(), await world.inbox()]).toEqual([[ISLAND], []]);

    await world.act("liftWithholding", { surveyId: "tza_2014_ilfs_tan", reason: "Sound" });
    await world.takeIn();
    expect([await world.stacked(), await world.inbox()]).toEqual([[ISLAND], ["contested TZA-2014"]]);
  });

  test("and asks for nothing if it had left that survey out", async () => {
    const world = await overridden("TZA-2014", { [MAINLAND]: {}, [ISLAND]: {} }, [ISLAND]);
    for (const command of ["withhold", "liftWithholding"])
      await world.act(command, { surveyId: "tza_2014_ilfs_tan", reason: "Doubts" });
    expect([await world.stacked(), await world.inbox()]).toEqual([[ISLAND], []]);
  });
});

test("the grid calls a slot excluded just when the chosen stack has nothing of it", async () => {
  const both = [MAINLAND, ISLAND];
  const world = await overridden("TZA-2014", { [MAINLAND]: {}, [ISLAND]: { readme: "confidential" } }, both);
  const cells = async () => [await world.cell("all"), await world.cell("ouo")];
  expect(await cells()).toMatchObject([
    { state: "overridden", confidential: true, mixed: true },
    { state: "overridden", confidential: true, mixed: true },
  ]);

  await world.override("TZA-2014", [ISLAND]);
  expect(await cells()).toMatchObject([
    { state: "overridden", confidential: true, mixed: false },
    { state: "excluded", confidential: true, mixed: false },
  ]);

  await world.override("TZA-2014", []);
  expect(await cells()).toMatchObject(Array(2).fill({ state: "excluded", confidential: false }));
});

test("Audit tells the lifting of an override from an approval", async () => {
  const world = await overridden("KEN-2016", { [V1]: {}, [V2]: {} }, [V1]);
  await world.approveSlot("KEN-2016");
  const { rows } = await listAudit(world.db, auditFilter.parse({ subject: "KEN-2016", by: "people" }));
  expect(rows[0]).toMatchObject({
    type: "slot.override-lifted",
    summary: `removed the override of KEN-2016: ${V2} instead of ${V1}`,
  });
});

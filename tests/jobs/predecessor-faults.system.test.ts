import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { withDatabase } from "@/tests/support/database";
import { readSnapshot } from "@/tests/support/delta";
import { named } from "@/tests/support/library";
import { makeWorld } from "@/tests/support/world";

// Each test is a way in which the notebooks that GLD Curator replaces leaked rows or built a wrong table.

const database = withDatabase();
const [V1, V2] = [1, 2].map((adaptation) => named("KEN_2016_LFS", adaptation));
const OTHER = named("GHA_2017_GLSS");
const inBoth = (marks) => ({ all: marks, ouo: marks });

test("1. the stacks hold the winner's rows, not those ingested last", async () => {
  const world = makeWorld(database);
  world.library.add(V1);
  world.library.add(V2, { readme: "unfilled" });
  await world.takeIn();
  expect(await world.marks("ken_2016_lfs")).toEqual({ [V2]: 3 });
  expect(await world.stacks()).toEqual(inBoth({ [V1]: 3 }));

  await world.approve(V2, "Confidential", "The office said so");
  await world.approveSlot("KEN-2016");
  expect(await world.stacks()).toEqual({ all: { [V2]: 3 }, ouo: {} });
  expect(await world.marksOnDisk("ouo")).toEqual([]);
});

test("2. an older Confidential version that is ingested last never passes for the newer one", async () => {
  const world = makeWorld(database);
  world.library.add(V2);
  await world.sync();
  world.library.add(V1, { readme: "confidential" });
  await world.takeIn();
  expect(await world.marks("ken_2016_lfs")).toEqual({ [V2]: 3 });
  expect(await world.marksOnDisk("ouo")).toEqual([]);

  await world.approve(V2, "Official Use", "The terms were relaxed for the second version");
  await world.approveSlot("KEN-2016");
  expect(await world.stacks()).toEqual(inBoth({ [V2]: 3 }));
  expect(await world.marksOnDisk("ouo")).toEqual([V2]);
});

test("3. a README is read again, and a correction takes the rows out", async () => {
  const world = makeWorld(database);
  for (const name of [V1, OTHER]) world.library.add(name);
  await world.takeIn();

  world.library.writeReadme(V1, "confidential");
  await world.sync();
  expect(await world.stacks()).toEqual({ all: { [V1]: 3, [OTHER]: 3 }, ouo: { [OTHER]: 3 } });
  await world.approve(OTHER, "Confidential", "Corrected by hand");
  expect(await world.stacks()).toEqual({ all: { [V1]: 3, [OTHER]: 3 }, ouo: {} });
});

test("4. a new Confidential version empties the slot, with no Official Use survey in the same run", async () => {
  const world = makeWorld(database);
  world.library.add(V1);
  await world.takeIn();
  world.library.add(V2, { readme: "confidential" });
  await world.sync();
  expect(await world.stacks()).toEqual({ all: { [V1]: 3 }, ouo: {} });
});

test("5. only a confirmed Official Use goes to the Official Use stack", async () => {
  const world = makeWorld(database);
  const readmes = [
    "unfilled",
    "prose",
    null,
    "Classification: PUBLIC",
    "The data are not publicly available.",
    "Classification: confidential",
  ];
  const names = readmes.map((readme, index) => world.library.add(named(`KEN_${2010 + index}_LFS`), { readme }));
  await world.takeIn();
  expect(await world.stacks()).toEqual({ all: { [names.at(-1)]: 3 }, ouo: {} });
});

test("7. stacking one survey leaves the area columns of the others", async () => {
  const world = makeWorld(database);
  world.library.add(V1, {
    rows: 1,
    columns: { subnatid1: ["str", "1 - Coast"], subnatid4_prev: ["str", "7 - Old"], gaul_adm1_code: ["float", 40000] },
  });
  await world.takeIn();
  world.library.add(OTHER, { rows: 1, columns: { subnatid5: ["str", "9 - Ward"] } });
  await world.takeIn();
  for (const stack of ["all", "ouo"]) {
    expect(await world.rows(stack)).toMatchObject([
      {
        countrycode: "KEN",
        subnatid1: "1 - Coast",
        subnatid4_prev: "7 - Old",
        gaul_adm1_code: "40000",
        subnatid5: null,
      },
      { countrycode: "GHA", subnatid1: null, subnatid5: "9 - Ward" },
    ]);
  }
});

test("8. a replaced winner leaves, whatever its name, its letter case or the year in its rows", async () => {
  const world = makeWorld(database);
  const [first, second, renamed] = [
    "IDN_2015_Sakernas_v01_M_v01_A_GLD",
    named("IDN_2015_SAKERNAS", 2),
    named("IDN_2015_NLFS", 3),
  ];
  world.library.add(first, { columns: { year: ["int", [2014, 2015, 2016]], survname: ["str", "sakernas"] } });
  await world.sync();
  await world.approve(first, "Official Use", "Fieldwork ran over three years");
  await world.approveSlot("IDN-2015");
  expect((await world.rows("all")).map(({ year, survname }) => `${year} ${survname}`)).toEqual(
    Array(3).fill("2015 SAKERNAS"),
  );

  world.library.add(second);
  await world.takeIn();
  expect(await world.stacks()).toEqual(inBoth({ [second]: 3 }));

  world.library.add(renamed);
  await world.takeIn();
  const commits = world.commits("all");
  await world.act("pickSurvey", { slot: await world.shownSlot("IDN-2015"), surveyId: "idn_2015_nlfs" });
  expect(await world.stacks()).toEqual(inBoth({ [renamed]: 3 }));
  expect(world.commits("all")).toBe(commits + 1);
});

test("9. a person chooses between surveys, mixed periods are flagged, and GLD's own rows beat a newer GLD-Light", async () => {
  const world = makeWorld(database);
  const [mainland, zanzibar] = [named("TZA_2014_ILFS-TAN", 3), named("TZA_2014_ILFS-ZNZ")].map((name) =>
    world.library.add(name),
  );
  const [annual, quarter] = [named("THA_2021_LFS"), named("THA_2021_LFS-Q2")].map((name) => world.library.add(name));
  world.library.add(V1);
  world.library.add(V2, { columns: { harmonization: ["str", "GLD-Light"] } });
  await world.takeIn();
  expect(await world.stacks()).toEqual(inBoth({ [annual]: 3, [quarter]: 3, [V1]: 3 }));
  expect(await world.inbox()).toEqual(["contested TZA-2014"]);

  await world.override("TZA-2014", [mainland, zanzibar]);
  expect(await world.stacks()).toEqual(inBoth({ [annual]: 3, [quarter]: 3, [V1]: 3, [mainland]: 3, [zanzibar]: 3 }));
});

test("10. only the winner is marked as stacked, a later one is noticed, and a failed one stops nothing", async () => {
  const world = makeWorld(database);
  for (const name of [V1, V2, OTHER]) world.library.add(name);
  const whole = readFileSync(world.library.dataFileOf(V2));
  writeFileSync(world.library.dataFileOf(V2), whole.subarray(0, 500));
  await world.takeIn();
  expect(await world.stacks()).toEqual(inBoth({ [V1]: 3, [OTHER]: 3 }));

  writeFileSync(world.library.dataFileOf(V2), whole);
  await world.takeIn();
  expect(await world.stacks()).toEqual(inBoth({ [V2]: 3, [OTHER]: 3 }));
  expect(await world.record(V1)).toMatchObject({ stacking: 0, stacked_all_table_version: null });
  expect(await world.record(V2)).toMatchObject({ stacking: 1, stacked_all_table_version: world.commits("all") - 1 });
});

test("11. other collections and copies are not versions, and .DTA is a data file", async () => {
  const world = makeWorld(database);
  for (const name of [V1, "KEN_2016_LFS_V01_M_V06_A_I2D2", `${V2} - Copy`]) world.library.add(name);
  renameSync(world.library.dataFileOf(V1), world.library.dataFileOf(V1).replace(".dta", ".DTA"));
  await world.takeIn();
  expect(world.commits("ken_2016_lfs")).toBe(1);
  expect(await world.stacks()).toEqual(inBoth({ [V1]: 3 }));
});

test("12. a replaced file and a late program are noticed, and casts lose nothing in silence", async () => {
  const world = makeWorld(database);
  world.library.add(V1, { mark: "old" });
  world.library.remove(V1, "Programs");
  await world.takeIn();

  const columns = {
    industrycat_isic_2: ["str", "0111"],
    migrated_years: ["float", 0.5],
    migrated_from_urban: ["byte", 1],
    hhid: ["double", 12345678],
    educy: ["double", [6, 6.5, 7]],
  };
  world.library.add(V1, { mark: "new", note: "Found at last", columns });
  await world.takeIn();
  expect(await world.record(V1)).toMatchObject({
    version_label: "Found at last",
    warnings: [expect.stringMatching(/lose 1 value of educy/)],
  });
  expect(await world.stacks()).toEqual(inBoth({ old: 3 }));

  await world.approve(V1, "Official Use", "Half years are coding slips");
  await world.approveSlot("KEN-2016");
  for (const stack of ["all", "ouo"]) {
    const rows = await world.rows(stack);
    expect(rows.map((row) => row.educy)).toEqual([6, null, 7]);
    expect(rows[0]).toMatchObject({
      pid: "new#0",
      industrycat_isic_2: "0111",
      migrated_years: 0.5,
      migrated_from_urban: 1,
      hhid: "12345678",
    });
  }
});

test("13. a large file is one commit, judged by all its rows, with its labels whole", async () => {
  const world = makeWorld(database);
  const rows = 140_000;
  const hhid = Array.from({ length: rows }, (_, row) => (row === rows - 1 ? "h1" : ""));
  world.library.add(V1, {
    rows,
    mark: "big",
    columns: { hhid: ["str", hhid], male: ["byte", 1, { label: "Person's sex", valueLabels: { 1: "Male" } }] },
  });
  world.library.add(OTHER, { columns: { hhid: ["str", ""] } });
  await world.takeIn();

  expect(world.commits("ken_2016_lfs")).toBe(1);
  expect([(await world.record(V1)).household_level, (await world.record(OTHER)).household_level]).toEqual([
    true,
    false,
  ]);
  const { metadata } = readSnapshot(world.tableDir("ken_2016_lfs")).fields.find((field) => field.name === "male");
  expect(metadata.comment).toBe("Person's sex");
  expect(JSON.stringify(metadata)).toContain("Male");
  for (const stack of ["all", "ouo"]) {
    expect((await world.services.lake.countStackRows(stack)).live.map((part) => part.rows).sort()).toEqual([rows, 3]);
  }
});

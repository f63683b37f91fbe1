import { expect, test } from "vitest";
import { writeSetting } from "@/lib/core/db/settings";
import { indicatorChoice } from "@/lib/features/indicators/choice";
import { loadCountryPoints } from "@/lib/features/indicators/country-points";
import { indicatorTables } from "@/lib/features/indicators/export-tables";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { makeWorld } from "@/tests/support/world";
import { survey } from "./people";

const database = withDatabase();

test("an export has the stacked surveys that are known to be open, and marks any other that is asked for", async () => {
  const world = makeWorld(database);
  const [kenya, thailand, tanzania, uganda] = ["KEN_2016_LFS", "THA_2021_LFS-Q2", "TZA_2014_LFS", "UGA_2017_LFS"].map(
    (name) => world.library.add(named(name), survey()),
  );
  world.library.add(named("EGY_2018_LFS"), { ...survey(), readme: "confidential" });
  await world.takeIn();
  world.library.add(named("KEN_2016_LFS", 2), survey(20));
  await world.sync();

  const rowsOf = async (query, now = new Date()) =>
    (await indicatorTables(world.db, indicatorChoice.parse(query), now)).indicators.rows;
  const marks = async (query, now?) =>
    (await rowsOf(query, now)).map(({ countrycode, classification }) => `${countrycode} ${classification}`);

  expect(
    await rowsOf({ figure: "participation", group: "women,all", country: "ssf", from: "2015", to: "2016" }),
  ).toMatchObject([
    {
      population_group: "all",
      participation: 0.75,
      participation_sample_size: 40,
      icls: "ICLS-13",
      source_version: kenya,
      citation: expect.stringContaining(kenya),
    },
    { population_group: "women", participation: null, participation_sample_size: null },
  ]);

  // No job has followed these yet.
  const about = async (name) => ({ surveyId: (await world.find(name)).survey.id, scope: "survey", reason: "Asked" });
  await world.decide("restrict", await about(tanzania));
  await world.decide("withhold", await about(uganda));
  await world.decide("saveAgreement", { country: thailand.slice(0, 3), until: "2090-12-31" });
  expect(await marks({})).toEqual(["KEN Official Use", "THA Official Use"]);
  expect(await marks({ confidential: "yes" }, new Date("2091-01-01"))).toEqual([
    "EGY Confidential",
    "KEN Official Use",
    "TZA Confidential",
    "THA Confidential",
  ]);

  const inCharts = async (country) => (await loadCountryPoints(world.db, country, null))[0].isConfidential;
  expect(await Promise.all(["KEN", "EGY", "TZA"].map(inCharts))).toEqual([false, true, true]);

  await writeSetting(world.db, "hold", {
    since: new Date().toISOString(),
    madeAt: new Date().toISOString(),
    why: "Restored",
  });
  expect(await marks({})).toEqual([]);
  expect(await inCharts("KEN")).toBe(true);
});

import { expect, test } from "vitest";
import { aDatabricksLake, describeWithSpark } from "@/tests/adapters/lake/contract-lakes";

describeWithSpark("Country names", () => {
  test("come from the table that is set, without its blanks", async () => {
    const { lake, databricks, worker } = await aDatabricksLake();
    const table = `main.${databricks.openSchema}.country`;
    const values = `('civ', "Côte d'Ivoire"), ('TUR', 'Turkiye '), ('KEN', ''), (NULL, 'Nowhere')`;
    await databricks.sql(`CREATE TABLE ${table} AS SELECT * FROM VALUES ${values} AS v(country_code, country_name)`);
    const named = worker(undefined, { env: { DATABRICKS_COUNTRY_TABLE: table } }).lake;
    expect(await named.countryNames()).toEqual({ CIV: "Côte d'Ivoire", TUR: "Turkiye" });
    expect(lake.countryNames).toBeUndefined();
  });
});

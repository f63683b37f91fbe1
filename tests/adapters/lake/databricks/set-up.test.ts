import { expect, test } from "vitest";
import { readDatabricksSettings } from "@/lib/core/settings/databricks";
import { aDatabricksLake } from "@/tests/adapters/lake/contract-lakes";

const env = {
  DATABRICKS_HOST: "https://adb-1.2.azuredatabricks.net/?o=1",
  DATABRICKS_WAREHOUSE_ID: "abc123",
  DATABRICKS_CATALOG: "PRD_csc_mega",
  DATABRICKS_SCHEMA: "sgld48",
  DATABRICKS_VOLUME: "curator",
  DATABRICKS_CLIENT_ID: "id",
  DATABRICKS_CLIENT_SECRET: "secret",
};

test("the host is taken as copied from a browser, and everything is restricted by default", () => {
  expect(readDatabricksSettings({})).toBeNull();
  expect(readDatabricksSettings(env)).toMatchObject({
    host: "https://adb-1.2.azuredatabricks.net",
    catalog: "prd_csc_mega",
    openSchema: "sgld48",
    countryTable: null,
  });
});

test.each([
  [{ DATABRICKS_HOST: "" }, "DATABRICKS_HOST is not set"],
  [{ DATABRICKS_HOST: "http://adb-1.2.azuredatabricks.net" }, "DATABRICKS_HOST must be a web address"],
  [{ DATABRICKS_HOST: "https://acme.azuredatabricks.net/?o=1" }, "must be the workspace's own address"],
  [{ DATABRICKS_HOST: "https://acme.azuredatabricks.net" }, "must be the workspace's own address"],
  [{ DATABRICKS_HOST: "https://acme.databricks.com/?o=1" }, "must be the workspace's own address"],
  [{ DATABRICKS_VOLUME: "", DATABRICKS_CATALOG: "" }, "DATABRICKS_CATALOG is not set. DATABRICKS_VOLUME is not set"],
  [{ DATABRICKS_SCHEMA: "../other" }, "DATABRICKS_SCHEMA must be one name"],
  [{ DATABRICKS_WAREHOUSE_ID: "/sql/1.0/warehouses/abc123" }, "DATABRICKS_WAREHOUSE_ID must be"],
  [{ DATABRICKS_COUNTRY_TABLE: "country" }, "must be catalog.schema.table"],
  [{ DATABRICKS_CLIENT_SECRET: "" }, "DATABRICKS_CLIENT_SECRET is not set"],
  [{ DATABRICKS_CLIENT_ID: "", DATABRICKS_CLIENT_SECRET: "" }, "no service principal"],
])("%j stops the start", (change, message) => {
  expect(() => readDatabricksSettings({ ...env, ...change })).toThrow(message);
});

/** An empty workspace, in which only schemas and tables named "missing" are not found. */
async function engine(sql) {
  if (/^CREATE.*missing/.test(sql)) return { error: "[SCHEMA_NOT_FOUND] It cannot be found.", sqlState: "42704" };
  if (/^DESCRIBE QUERY/.test(sql))
    return { columns: ["col_name", "data_type", "comment"], rows: [["tried", "string", null]] };
  if (/^DESCRIBE|missing/.test(sql))
    return { error: "[TABLE_OR_VIEW_NOT_FOUND] It cannot be found.", sqlState: "42P01" };
  return { columns: ["principal"], rows: [["curator"]] };
}

test.each([
  [{ lacking: ["CAN USE"] }, "CAN USE on the warehouse"],
  [{ lacking: ["WRITE VOLUME"] }, "does not have WRITE VOLUME"],
  [{ lacking: ["READ VOLUME"] }, "does not have READ VOLUME"],
  [{ lacking: ["CREATE TABLE"] }, "needs USE CATALOG on main, and USE SCHEMA and CREATE TABLE on main."],
  [{ linksAllowed: false }, "allows EXTERNAL_LINKS"],
  [{ storageFailures: 9 }, "reach that storage account"],
  [{ stringType: "string collate UTF8_LCASE" }, "default collation"],
  [{ env: { DATABRICKS_WAREHOUSE_ID: "other" } }, "DATABRICKS_WAREHOUSE_ID"],
  [{ env: { DATABRICKS_VOLUME: "other" } }, "DATABRICKS_VOLUME"],
  [{ env: { DATABRICKS_OPEN_SCHEMA: "missing" } }, "DATABRICKS_OPEN_SCHEMA"],
  [{ env: { DATABRICKS_COUNTRY_TABLE: "main.indicator.missing" } }, "DATABRICKS_COUNTRY_TABLE"],
  [{ env: { AZURE_CLIENT_SECRET: "mistyped" } }, "AZURE_CLIENT_SECRET"],
])("with %j, the probe names %s", async ({ lacking = [], stringType = "string", env = {}, ...control }, remedy) => {
  const { databricks, worker } = await aDatabricksLake({ engine });
  databricks.grants.lacking = lacking;
  databricks.unity.control.stringType = stringType;
  Object.assign(databricks.statements.control, control);
  const failed = (await worker(undefined, { env }).lake.probe()).filter(({ ok }) => !ok);
  expect(failed.length).toBeGreaterThan(0);
  for (const { detail } of failed) expect(detail).toContain(remedy);
});

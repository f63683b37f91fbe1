import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { migrate } from "@/lib/core/db/migrate";
import { schemaSql } from "@/scripts/schema-sql.js";
import { migrationsDir, query, startDatabase } from "@/tests/support/database";

const SHAPE = `
  SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default) AS line
    FROM information_schema.columns WHERE table_schema = 'public'
  UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
  UNION SELECT conname || ' ' || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace
  UNION SELECT enumtypid::regtype || ' ' || enumlabel FROM pg_enum JOIN pg_type t ON t.oid = enumtypid WHERE typnamespace = 'public'::regnamespace
  ORDER BY 1`;

async function emptyDatabase() {
  const { url, close } = await startDatabase();
  onTestFinished(close);
  return url;
}
const shapeOf = async (url) =>
  (await query(url, SHAPE)).rows.map(({ line }) => line).filter((line) => !line.includes("_prisma_migrations"));

test("the migrations give the tables that the schema describes", async () => {
  const [migrated, described] = [await emptyDatabase(), await emptyDatabase()];
  await migrate(migrated, migrationsDir);
  await query(
    described,
    await schemaSql(null, readFileSync(join(migrationsDir, "../schema.prisma"), "utf8"), described),
  );
  expect(await shapeOf(migrated)).toEqual(await shapeOf(described));
  expect((await shapeOf(migrated)).length).toBeGreaterThan(100);
});

test("migrating again changes nothing, and a database from a later release is refused", async () => {
  const url = await emptyDatabase();
  await migrate(url, migrationsDir);
  const applied = async () => (await query(url, "SELECT * FROM _prisma_migrations ORDER BY id")).rows;
  const first = await applied();
  await migrate(url, migrationsDir);
  expect(await applied()).toEqual(first);

  await query(
    url,
    "INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('x', 'x', '29990101_future')",
  );
  await expect(migrate(url, migrationsDir)).rejects.toMatchObject({ code: "DATABASE_TOO_NEW" });
});

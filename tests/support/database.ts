import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import pg from "pg";
import { afterAll, beforeAll, beforeEach } from "vitest";
import { connect, type Db } from "@/lib/core/db/client";
import { sessionOf, startBridge } from "@/lib/core/db/embedded/bridge";
import { migrate } from "@/lib/core/db/migrate";
import { emptyDatabaseDump } from "./empty-database";

export const migrationsDir = resolve(import.meta.dirname, "../../prisma/migrations");

export async function query(connectionString: string, sql: string) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

export async function startPglite() {
  const database = await PGlite.create({ loadDataDir: new Blob([readFileSync(emptyDatabaseDump)]) });
  const bridge = await startBridge(sessionOf(database));
  async function close() {
    await bridge.close();
    await database.close();
  }
  return { url: bridge.url, close };
}

/** An empty database: on the server that GLD_TEST_POSTGRES names ("temporary" starts one), or else in PGlite. */
export async function startDatabase() {
  const server = process.env.GLD_TEST_POSTGRES;
  if (!server) return startPglite();
  const name = `gld_test_${randomUUID().replaceAll("-", "")}`;
  await query(server, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(server), { pathname: name }).href;
  return { url, close: async () => void (await query(server, `DROP DATABASE ${name} WITH (FORCE)`)) };
}

export async function clear(db: Db) {
  // The role turns off triggers, the audit trail's included.
  await db.$executeRaw`DO $$ DECLARE name text; BEGIN
    SET LOCAL session_replication_role = replica;
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename ~ '^[A-Z]' LOOP
      EXECUTE format('DELETE FROM %I', name);
    END LOOP;
  END $$`;
}

async function startMigrated() {
  const { url, close } = await startDatabase();
  await migrate(url, migrationsDir);
  const db = connect(url);
  return { url, db, close: () => db.$disconnect().then(close) };
}

/** It is in memory, and ends with the process. */
let sharedByFiles: ReturnType<typeof startMigrated>;

/**
 * A migrated database, emptied before each test. The files that run in one process share it, unless one asks for
 * its `own`. On a server each file has its own, so that none is left behind.
 */
export function withDatabase({ own = Boolean(process.env.GLD_TEST_POSTGRES) } = {}) {
  const database = {} as Awaited<typeof sharedByFiles>;
  beforeAll(async () => {
    Object.assign(database, await (own ? startMigrated() : (sharedByFiles ??= startMigrated())));
    // PGlite has no autovacuum, so every query would read the deleted rows of all earlier files.
    await clear(database.db);
    await database.db.$executeRaw`VACUUM`;
  });
  beforeEach(() => clear(database.db));
  if (own) afterAll(() => database.close());
  return database;
}

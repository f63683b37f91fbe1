import { randomUUID } from "node:crypto";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import pg from "pg";
import { afterAll, beforeAll, beforeEach } from "vitest";
import { connect, type Db } from "@/lib/core/db/client";
import { sessionOf, startBridge } from "@/lib/core/db/embedded/bridge";
import { migrate } from "@/lib/core/db/migrate";
import { emptyDatabase } from "./empty-database";

export const migrationsDir = resolve(import.meta.dirname, "../../prisma/migrations");

export async function query(connectionString: string, sql: string) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

export async function startPglite() {
  const dataDir = mkdtempSync(join(tmpdir(), "gld-test-"));
  cpSync(emptyDatabase, dataDir, { recursive: true });
  const database = await PGlite.create({ dataDir });
  const bridge = await startBridge(sessionOf(database));
  async function close() {
    await bridge.close();
    await database.close();
    rmSync(dataDir, { recursive: true, force: true });
  }
  return { url: bridge.url, close };
}

/** An empty database: on the server that GLD_TEST_POSTGRES names, or else in PGlite. */
export async function startDatabase() {
  const server = process.env.GLD_TEST_POSTGRES;
  if (!server) return startPglite();
  const name = `gld_test_${randomUUID().replaceAll("-", "")}`;
  await query(server, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(server), { pathname: name }).href;
  return { url, close: async () => void (await query(server, `DROP DATABASE ${name} WITH (FORCE)`)) };
}

export async function clear(db: Db) {
  const tables =
    await db.$queryRaw`SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename ~ '^[A-Z]'`;
  await db.$transaction(async (tx) => {
    // Turns off triggers, the audit trail's included.
    await tx.$executeRaw`SET LOCAL session_replication_role = replica`;
    for (const { tablename } of tables) await tx.$executeRawUnsafe(`DELETE FROM "${tablename}"`);
  });
}

/** One migrated database for the test file, emptied before each test. */
export function withDatabase() {
  const database = {} as { db: Db; url: string; close(): Promise<void> };
  beforeAll(async () => {
    Object.assign(database, await startDatabase());
    await migrate(database.url, migrationsDir);
    database.db = connect(database.url);
  });
  beforeEach(() => clear(database.db));
  afterAll(async () => {
    await database.db.$disconnect();
    await database.close();
  });
  return database;
}

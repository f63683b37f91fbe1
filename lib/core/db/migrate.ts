import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import pg from "pg";
import { sha256 } from "@/lib/base/digest";
import { CuratorError, explain, hasErrorCode } from "@/lib/base/errors";

const MIGRATION_LOCK = 4_715_001;
const INSUFFICIENT_PRIVILEGE = "42501";
/** What a user gets who may not even use the schema. */
const NO_SCHEMA = "3F000";
const CONNECT_MS = 15_000;

export async function openConnection(connectionString: string): Promise<pg.Client> {
  try {
    const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_MS });
    await client.connect();
    return client;
  } catch (cause) {
    // A name with several addresses fails with an error for each, and no message of its own.
    const reason = explain(cause instanceof AggregateError ? cause.errors[0] : cause);
    throw new CuratorError("DATABASE_UNREACHABLE", {
      message: `The database did not accept a connection (${reason}).`,
      nextStep: "Check DATABASE_URL, or unset it to use the embedded database.",
      cause,
    });
  }
}

/** Brings the tables up to date. Safe to run from two processes at once. */
export async function migrate(connectionString: string, migrationsDir: string): Promise<void> {
  const client = await openConnection(connectionString);
  try {
    await client.query("BEGIN");
    await client.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
    await applyMigrations(client, migrationsDir);
    await client.query("COMMIT");
  } catch (cause) {
    if (!hasErrorCode(cause, INSUFFICIENT_PRIVILEGE, NO_SCHEMA)) throw cause;
    throw new CuratorError("DATABASE_DENIED", {
      message: `The database refused a change to its tables (${explain(cause)}).`,
      nextStep:
        "Make the user in DATABASE_URL the owner of the database. On Azure that is not enough, so also ask the " +
        `administrator to run this in that database: GRANT USAGE, CREATE ON SCHEMA public TO ${pg.escapeIdentifier(client.user ?? "")};`,
      cause,
    });
  } finally {
    await client.end();
  }
}

export async function appliedMigrations(client: pg.Client): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>("SELECT migration_name AS name FROM _prisma_migrations");
  return rows.map(({ name }) => name).sort();
}

export async function knownMigrations(migrationsDir: string): Promise<string[]> {
  const entries = await readdir(migrationsDir, { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
}

/** Lists what it applied in Prisma's own table, so that `prisma migrate` agrees with it where that can run. */
export async function applyMigrations(client: pg.Client, migrationsDir: string, only?: string[]): Promise<void> {
  await client.query(`CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`);

  const [known, applied] = [await knownMigrations(migrationsDir), await appliedMigrations(client)];
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) {
    throw new CuratorError("DATABASE_TOO_NEW", {
      message: `The database has migration ${unknown}, which this version of GLD Curator does not know. Nothing was changed.`,
      nextStep: "Run the newer version of GLD Curator that last opened it.",
    });
  }

  for (const name of known.filter((name) => !applied.includes(name) && (!only || only.includes(name)))) {
    const sql = await readFile(join(migrationsDir, name, "migration.sql"), "utf8");
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), sha256(sql), name],
    );
  }
}

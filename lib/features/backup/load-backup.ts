import pg from "pg";
import { applyMigrations, openConnection } from "@/lib/core/db/migrate";
import type { Setting } from "@/lib/core/db/settings";
import { Prisma } from "@/lib/generated/prisma/client";
import { readBackupRows, type BackupHeader } from "./backup-file";
import type { OnRow } from "./save-backup";

const BATCH_LENGTH = 2_000_000;
const OUR_TABLES = [...Object.values(Prisma.ModelName), "_prisma_migrations"].map(pg.escapeIdentifier);

type Loading = { file: string; header: BackupHeader; migrationsDir: string; restore: Setting<"restore">; onRow: OnRow };

/**
 * Replaces the database in one transaction. The tables are made as they were at the backup, filled, and then migrated.
 * `restore` commits with them, so nothing can start on the old decisions until they have been compared with the lake.
 */
export async function loadBackup(connectionString: string, loading: Loading): Promise<void> {
  const { file, header, migrationsDir, restore, onRow } = loading;
  const client = await openConnection(connectionString);
  try {
    await client.query("BEGIN");
    await dropTables(client);
    await applyMigrations(client, migrationsDir, header.migrations);

    // Versions and revisions refer to each other, so no order of tables would satisfy the foreign keys.
    const { rows: keys } = await client.query<{ drop: string; add: string }>(`
      SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
        format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
      FROM pg_constraint WHERE contype = 'f' AND connamespace = to_regnamespace(current_schema())`);
    for (const { drop } of keys) await client.query(drop);
    for (const table of await insertRows(client, file, onRow)) await advanceSequences(client, table);
    for (const { add } of keys) await client.query(add);

    await applyMigrations(client, migrationsDir);
    await client.query(
      `INSERT INTO "Setting" (key, value) VALUES ('restore', $1) ON CONFLICT (key) DO UPDATE SET value = $1`,
      [JSON.stringify(restore)],
    );
    await client.query("COMMIT");
  } finally {
    await client.end();
  }
}

/** With the types and trigger functions that they use, which the migrations make again. */
async function dropTables(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ drop: string }>(
    `SELECT 'DROP TYPE ' || atttypid::regtype AS drop FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
       WHERE typtype = 'e' AND attrelid = ANY($1::text[]::regclass[])
     UNION SELECT 'DROP FUNCTION ' || tgfoid::regprocedure FROM pg_trigger
       WHERE NOT tgisinternal AND tgrelid = ANY($1::text[]::regclass[])`,
    [OUR_TABLES],
  );
  await client.query(`DROP TABLE ${OUR_TABLES.join()}`);
  for (const { drop } of rows) await client.query(drop);
}

async function insertRows(client: pg.Client, file: string, onRow: OnRow): Promise<Set<string>> {
  const tables = new Set<string>();
  let batch = { table: "", rows: [] as string[], length: 0 };
  async function insert(): Promise<void> {
    if (batch.rows.length === 0) return;
    const table = pg.escapeIdentifier(batch.table);
    await client.query(`INSERT INTO ${table} SELECT * FROM unnest($1::text[]::${table}[])`, [batch.rows]);
    tables.add(table);
  }

  for await (const [table, row] of readBackupRows(file)) {
    if (table !== batch.table || batch.length > BATCH_LENGTH) {
      await insert();
      batch = { table, rows: [], length: 0 };
    }
    batch.rows.push(row);
    batch.length += row.length;
    onRow(table);
  }
  await insert();
  return tables;
}

async function advanceSequences(client: pg.Client, table: string): Promise<void> {
  const { rows } = await client.query<{ name: string; sequence: string | null }>(
    `SELECT quote_ident(attname) AS name, pg_get_serial_sequence($1, attname) AS sequence
     FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`,
    [table],
  );
  for (const { name, sequence } of rows)
    if (sequence) await client.query(`SELECT setval($1, max(${name})) FROM ${table}`, [sequence]);
}

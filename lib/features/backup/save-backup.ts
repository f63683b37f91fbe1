import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type pg from "pg";
import { flush } from "@/lib/base/disk";
import { CuratorError, explain, refusal } from "@/lib/base/errors";
import { appliedMigrations, openConnection } from "@/lib/core/db/migrate";
import { installation } from "@/lib/core/db/settings";
import { Prisma } from "@/lib/generated/prisma/client";
import { writeBackupFile, type BackupRow } from "./backup-file";

const ROWS_A_FETCH = 100;

/** A sign-in link that was used later would work again, and a worker's heartbeat is only true for a moment. */
const LEFT_OUT: string[] = [Prisma.ModelName.SignInLink, Prisma.ModelName.Worker];

export type OnRow = (table: string) => void;

/** The whole database as of one instant. The file appears only once it is complete. */
export async function saveBackup(connectionString: string, file: string, onRow: OnRow): Promise<void> {
  if (existsSync(file)) throw refusal("FILE_EXISTS", `${file} exists already.`, "Give each backup a name of its own.");
  const client = await openConnection(connectionString);
  const unfinished = `${file}.unfinished`;
  try {
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL DateStyle = ISO");
    const { rows } = await client.query<{ value: unknown }>(`SELECT value FROM "Setting" WHERE key = 'installation'`);
    const ours = installation.parse(rows[0]?.value);
    const header = {
      madeAt: new Date().toISOString(),
      migrations: await appliedMigrations(client),
      installation: ours,
    };
    await writeBackupFile(unfinished, header, allRows(client, onRow));
    await rename(unfinished, file);
    await flush(dirname(file));
  } catch (cause) {
    await rm(unfinished, { force: true });
    throw new CuratorError("BACKUP_FAILED", {
      message: `${file} could not be written (${explain(cause)}).`,
      nextStep: "Choose a folder that exists and has free space.",
      cause,
    });
  } finally {
    await client.end();
  }
}

async function* allRows(client: pg.Client, onRow: OnRow): AsyncGenerator<BackupRow> {
  for (const table of Object.values(Prisma.ModelName).filter((name) => !LEFT_OUT.includes(name))) {
    await client.query(`DECLARE saving NO SCROLL CURSOR FOR SELECT saved::text AS row FROM "${table}" saved`);
    for (;;) {
      const { rows } = await client.query<{ row: string }>(`FETCH ${ROWS_A_FETCH} FROM saving`);
      if (rows.length === 0) break;
      for (const { row } of rows) {
        onRow(table);
        yield [table, row];
      }
    }
    await client.query("CLOSE saving");
  }
}

import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startEmbeddedDatabase } from "@/lib/core/db/embedded/embedded-database";
import { migrate } from "@/lib/core/db/migrate";
import { migrationsDir, query } from "@/tests/support/database";
import { scratch } from "@/tests/support/scratch";
import { unpack } from "./archive";

test("what 0.1.0 knew only by a sentence has a code once migrated", async () => {
  const root = scratch();
  unpack(join(import.meta.dirname, "fixtures/0.1.0.zip.br"), root);
  const { url, close } = await startEmbeddedDatabase(join(root, "data/database"));
  onTestFinished(close);
  const rowsOf = async (sql) => (await query(url, sql)).rows;
  const [version] = await rowsOf(`
    UPDATE "Version" SET error = 'The worker stopped each time that it read the data file of X.'
    WHERE id = (SELECT min(id) FROM "Version") RETURNING id`);
  const [run] = await rowsOf(`
    UPDATE "Run" SET status = 'FAILED', outcome = 'A disk is full: there is no room to write a part.'
    WHERE id = (SELECT min(id) FROM "Run") RETURNING id`);
  const [event] = await rowsOf(`
    INSERT INTO "RunEvent" ("runId", at, level, message) VALUES (${run.id}, now(), 'warning',
      'The worker stopped before this run ended. It starts again and keeps what was finished.') RETURNING id`);

  await migrate(url, migrationsDir);
  expect(await rowsOf(`SELECT id FROM "Version" WHERE "crashesWorker"`)).toEqual([version]);
  expect(await rowsOf(`SELECT id FROM "Run" WHERE "errorCode" = 'DISK_FULL'`)).toEqual([run]);
  expect(await rowsOf(`SELECT id FROM "RunEvent" WHERE interruption = 'crash'`)).toEqual([event]);
});

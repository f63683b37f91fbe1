import { once } from "node:events";
import fs from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { openDurablePglite } from "@/lib/core/db/embedded/durable-pglite";
import { query, startPglite } from "@/tests/support/database";
import { emptyDatabase } from "@/tests/support/empty-database";
import { scratch } from "@/tests/support/scratch";

describe("the bridge", () => {
  let database;
  let pool;
  beforeAll(async () => {
    database = await startPglite();
    pool = new pg.Pool({ connectionString: database.url, max: 8 });
    await pool.query("CREATE TABLE counter AS SELECT 0 AS n");
  });
  afterAll(async () => {
    await pool.end();
    await database.close();
  });
  const counter = async () => (await pool.query("SELECT n FROM counter")).rows[0].n;

  test("each of many mixed queries gets its own answer", async () => {
    const kinds = [
      async (n) => expect((await pool.query("SELECT $1::int * 2 AS n", [n])).rows).toEqual([{ n: n * 2 }]),
      async (n) =>
        expect((await pool.query("SELECT $1::text AS a, $2::text AS b", ["x", `y${n}`])).rows).toEqual([
          { a: "x", b: `y${n}` },
        ]),
      async (n) => expect((await pool.query(`SELECT ${n} AS simple`)).rows).toEqual([{ simple: n }]),
      (n) => expect(pool.query("SELECT $1::int / 0", [n])).rejects.toThrow("division by zero"),
    ];
    await Promise.all(Array.from({ length: 1000 }, (_, n) => kinds[n % kinds.length](n)));
  });

  test("transactions do not mingle", async () => {
    const before = await counter();
    const add = async (_, index) => {
      const client = await pool.connect();
      await client.query("BEGIN");
      const { rows } = await client.query("SELECT n FROM counter");
      await client.query("UPDATE counter SET n = $1", [rows[0].n + 1]);
      await client.query(index % 10 === 0 ? "ROLLBACK" : "COMMIT");
      client.release();
    };
    await Promise.all(Array.from({ length: 100 }, add));
    expect(await counter()).toBe(before + 90);
  });

  test("a client that dies in a transaction is rolled back", async () => {
    const before = await counter();
    const client = new pg.Client({ connectionString: database.url }).on("error", () => {});
    await client.connect();
    await client.query("BEGIN; UPDATE counter SET n = -1");
    client.connection.stream.destroy();
    expect(await counter()).toBe(before);
  });

  test("a large value passes whole", async () => {
    const text = "é".repeat(3_000_000);
    expect((await pool.query("SELECT $1::text AS text", [text])).rows[0].text === text).toBe(true);
  });

  test("nothing gets through without the password, and a false length only ends its own connection", async () => {
    await expect(query(Object.assign(new URL(database.url), { password: "guess" }).href, "SELECT 1")).rejects.toThrow();
    for (const length of [0, 0x7fffffff]) {
      const socket = connect(Number(new URL(database.url).port), "127.0.0.1").on("error", () => {});
      const frame = Buffer.alloc(8);
      frame.writeUInt32BE(length);
      socket.write(frame);
      await once(socket.resume(), "close");
    }
    expect(await counter()).toEqual(expect.any(Number));
  });
});

// This leans on PGlite's internals, so an upgrade could silently undo it.
test("every commit is flushed to disk", async () => {
  const folder = join(scratch(), "database");
  fs.cpSync(emptyDatabase, folder, { recursive: true });
  const database = await openDurablePglite(folder);
  await database.exec("CREATE TABLE decision (id int)");
  const fsync = vi.spyOn(fs, "fsyncSync");
  for (let id = 0; id < 5; id++) await database.exec(`INSERT INTO decision VALUES (${id})`);
  expect(fsync.mock.calls.length).toBeGreaterThanOrEqual(5);
  fsync.mockRestore();
  await database.close();
});

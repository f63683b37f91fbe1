import pg from "pg";
import { log } from "@/lib/base/log";
import { startBridge, type Bridge } from "./bridge";
import { openRecoveringPglite } from "./recovering-pglite";

const VACUUM_EVERY_MS = 10 * 60_000;

/** The database for one machine: PGlite in this process, reachable by the others at `url`. */
export async function startEmbeddedDatabase(folder: string): Promise<Bridge> {
  const database = await openRecoveringPglite(folder);
  const bridge = await startBridge(database);

  // PGlite has no autovacuum. This goes through the bridge so that it never lands inside someone's transaction.
  const vacuum = setInterval(() => {
    const pool = new pg.Pool({ connectionString: bridge.url });
    void pool
      .query("VACUUM (ANALYZE)")
      .catch((err: unknown) => log.error({ err }, "Could not vacuum the database"))
      .finally(() => pool.end());
  }, VACUUM_EVERY_MS).unref();

  return {
    url: bridge.url,
    async close() {
      clearInterval(vacuum);
      await bridge.close();
      await database.close();
    },
  };
}

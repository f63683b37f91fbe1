import type { Tx } from "@/lib/db/client";
import { readSetting } from "@/lib/db/settings";
import { liveWorkers } from "@/lib/db/workers";
import { connections, type Check } from "@/lib/errors/check";
import { formatTime } from "@/lib/text/format";
import { latestRun, type RunRow } from "./runs";

export async function checkDatabase(db: Tx): Promise<Check> {
  const [{ version }] = await db.$queryRaw<[{ version: string }]>`SELECT current_setting('server_version') AS version`;
  return { connection: "Database", title: "Run a query", result: "passed", detail: `PostgreSQL ${version}` };
}

export async function checkWorkers(db: Tx, now: Date): Promise<Check[]> {
  const workers = await liveWorkers(db, now);
  if (workers.length === 0) {
    const detail = "No worker is running, so jobs wait. Start the server again, and read its log.";
    return [{ connection: "Worker", title: "Hear from a worker", result: "failed", detail }];
  }
  return workers.map(({ id, seenAt }) => ({
    connection: "Worker",
    title: `Hear from ${id}`,
    result: "passed",
    detail: `Last at ${formatTime(seenAt)}`,
  }));
}

export type InstallationStatus = {
  /** Tried for this very page. */
  current: Check[];
  /** As a worker last found them. A connection that it has not tried is listed as not checked. */
  stored: Check[];
  checked: { at: Date; worker: string } | null;
  run: RunRow | null;
};

export async function describeStatus(db: Tx, now: Date): Promise<InstallationStatus> {
  const current = [await checkDatabase(db), ...(await checkWorkers(db, now))];
  const last = await readSetting(db, "status");
  const stored = connections
    .filter((connection) => !current.some((check) => check.connection === connection))
    .flatMap((connection): Check[] => {
      const found = last?.checks.filter((check) => check.connection === connection) ?? [];
      return found.length > 0
        ? found
        : [{ connection, title: "Try the connection", result: "not checked", detail: "" }];
    });
  const checked = last && { at: new Date(last.at), worker: last.worker };
  return { current, stored, checked, run: await latestRun(db, { job: "status" }) };
}

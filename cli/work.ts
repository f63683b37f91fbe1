import { openHost } from "@/jobs/runner/host";
import { openServices } from "@/jobs/runner/services";
import { startWorker } from "@/jobs/runner/worker";
import { refusal } from "@/lib/base/errors";
import { log, startLogging } from "@/lib/base/log";
import { sharesNoDisk } from "@/lib/core/settings/settings";
import { settingsFor, type Place } from "./session";

/** One more worker on a server's queue, with a data folder of its own, until it is stopped. */
export async function work(place: Place): Promise<never> {
  const settings = settingsFor(place);
  if (!sharesNoDisk(settings)) {
    throw refusal(
      "NEEDS_SHARED_PARTS",
      "Another worker cannot reach an embedded database, a local lake or a deposit folder.",
      'Set DATABASE_URL, DATABRICKS_HOST and GLD_EDITOR_URL as the server has them, or use "serve" alone.',
    );
  }
  startLogging("worker", settings.logLevel);
  const stopped = new Promise((stop) => ["SIGINT", "SIGTERM", "SIGHUP"].forEach((name) => process.on(name, stop)));
  const host = await openHost(settings, (message) => log.info(message));
  try {
    if (host.isAttached) {
      const message = `A server or a worker is already using ${settings.dataDir}.`;
      throw refusal("ALREADY_SERVING", message, "Give this worker a data folder of its own with --data DIR.");
    }
    const worker = await startWorker(openServices(host.db, host.settings));
    await host.announceServer(null);
    await stopped;
    await worker.stop();
  } finally {
    await host.close();
  }
  // Its runs have gone back to the queue, and another worker continues them.
  log.info("The worker has stopped");
  process.exit();
}

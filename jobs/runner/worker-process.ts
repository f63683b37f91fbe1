import { startLogging } from "@/lib/base/log";
import { routeFetchThroughProxies } from "@/lib/base/proxy";
import { connect } from "@/lib/core/db/client";
import { readLiveSettings } from "@/lib/core/settings/settings";
import { endWithLauncher } from "./end-with-launcher";
import { openServices } from "./services";
import { startWorker } from "./worker";

endWithLauncher();

const settings = readLiveSettings(process.env);
startLogging("worker", settings.logLevel);
await routeFetchThroughProxies(process.env);
const db = connect(settings.databaseUrl);
await startWorker(openServices(db, settings));
process.send?.({ ready: true });

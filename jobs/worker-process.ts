import { connect } from "@/lib/db/client";
import { routeFetchThroughProxies } from "@/lib/http/proxy";
import { startLogging } from "@/lib/log/log";
import { readLiveSettings } from "@/lib/settings/settings";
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

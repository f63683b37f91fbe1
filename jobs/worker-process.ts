import { connect } from "@/lib/db/client";
import { startLogging } from "@/lib/log/log";
import { readLiveSettings } from "@/lib/settings/settings";
import { startSchedules } from "./schedules";
import { openServices } from "./services";
import { startWorker } from "./worker";

// Jobs can be cut off anywhere, so the worker never outlives the launcher that holds the data folder's lock.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

const settings = readLiveSettings(process.env);
startLogging("worker", settings.logLevel);
const db = connect(settings.databaseUrl);
await startWorker(openServices(db, settings), { schedules: await startSchedules(db, settings.databaseUrl) });
process.send?.({ ready: true });

import { connect } from "@/lib/db/client";
import { readLiveSettings } from "@/lib/settings/settings";
import { openServices } from "./services";
import { startWorker } from "./worker";

// Jobs can be cut off anywhere, so the worker never outlives the launcher that holds the data folder's lock.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

const settings = readLiveSettings(process.env);
await startWorker(openServices(connect(settings.databaseUrl), settings), settings.databaseUrl);
process.send?.({ ready: true });

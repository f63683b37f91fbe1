import { tmpdir } from "node:os";
import { join } from "node:path";
import { openHost, type Host } from "@/jobs/runner/host";
import { closeServices, openServices } from "@/jobs/runner/services";
import { openCatalog } from "@/lib/adapters/catalog/open-catalog";
import { openLake } from "@/lib/adapters/lake/open-lake";
import { openLibrary } from "@/lib/adapters/library/open-library";
import { withScratch } from "@/lib/base/disk";
import { explain, hasErrorCode } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { redact } from "@/lib/base/redact";
import type { AdapterState } from "@/lib/core/adapter-state";
import { connections, type Check, type Connection } from "@/lib/core/connection-check";
import { openConnection } from "@/lib/core/db/migrate";
import { catalogAdapterOf, lakeAdapterOf } from "@/lib/core/settings/adapters";
import { examineSettings, type Settings } from "@/lib/core/settings/settings";
import { checkDatabase, checkWorkers } from "@/lib/features/operations/status";
import { tryConnections } from "@/lib/features/operations/try-connections";
import { environmentFor, type Place } from "./session";
import { print, tell } from "./terminal";

/** The connection that a refusal to start is about. Any other is the database's. */
const refusals: [Connection, string[]][] = [
  ["Library", ["NO_LIBRARY", "OTHER_LIBRARY", "DATA_IN_LIBRARY", "BAD_SETTINGS"]],
  ["Lake", ["OTHER_LAKE"]],
  ["Catalog", ["OTHER_DESTINATION"]],
];

const failure = (connection: Connection, title: string, error: unknown): Check => ({
  connection,
  title,
  result: "failed",
  detail: redact(explain(error)),
});

const unchecked = (connection: Connection, title: string, detail: string): Check => ({
  connection,
  title,
  result: "not checked",
  detail,
});

/** Tries each connection, as many as can be tried with the settings as they are. */
export async function doctor(place: Place, postToTeams: boolean): Promise<void> {
  const { settings, faults: badGroups } = examineSettings(environmentFor(place));
  const faults = badGroups.map(({ connection, error }) => failure(connection, "Read the settings", error));

  // With a group taken as unset, the data folder would be tied to the embedded part in its place.
  let host: Host | undefined;
  try {
    if (faults.length === 0) host = await openHost(settings, tell);
  } catch (error) {
    const [connection = "Database"] = refusals.find(([, codes]) => hasErrorCode(error, ...codes)) ?? [];
    faults.push(failure(connection, "Open the data folder and its database", error));
  }

  const tried = host ? tryInstallation(host, postToTeams) : tryWithoutDatabase(settings, faults, postToTeams);
  report([...faults, ...(await tried)]);
}

async function tryInstallation(host: Host, postToTeams: boolean): Promise<Check[]> {
  const services = openServices(host.db, host.settings);
  try {
    const workers = await checkWorkers(host.db, new Date());
    const isIdle = !host.isAttached && workers.every(({ result }) => result === "failed");
    return [
      await checkDatabase(host.db),
      ...(isIdle
        ? [unchecked("Worker", "Find a running worker", "No server is running, so commands run their own jobs.")]
        : workers),
      ...(await tryConnections(services, { postToTeams })),
    ];
  } finally {
    await closeServices(services);
    await host.close();
  }
}

/** What is remote needs neither the database nor the data folder, so one fault need not hide the next. */
function tryWithoutDatabase(settings: Settings, faults: Check[], postToTeams: boolean): Promise<Check[]> {
  const except = faults.map(({ connection }) => connection);
  const values = new Map<string, unknown>();
  const adapterState: AdapterState = {
    read: async (key) => values.get(key) ?? null,
    write: async (key, content) => void values.set(key, content),
  };

  return withScratch(join(tmpdir(), "gld-doctor-"), async (dataDir) => {
    const loose = { ...settings, dataDir, library: settings.library ?? "", databaseUrl: "" };
    const library = loose.library ? { probe: async () => openLibrary(loose, adapterState).probe() } : null;
    const lake = lakeAdapterOf(settings).kind === "embedded" ? null : openLake(loose, adapterState);
    const catalog =
      catalogAdapterOf(settings).kind === "embedded" ? null : openCatalog(loose, adapterState, async () => []);
    const checks = await tryConnections({ settings, db: null, library, lake, catalog }, { postToTeams, except });
    await lake?.close();

    if (!except.includes("Database")) checks.push(await tryDatabase(settings));
    checks.push(unchecked("Worker", "Find a running worker", "It needs the database, which was not opened."));
    if (lake) checks.push(unchecked("Lake", "Identify our tables", "It needs the database, which was not opened."));
    return checks;
  });
}

async function tryDatabase({ databaseUrl }: Settings): Promise<Check> {
  const title = "Connect";
  if (!databaseUrl) return unchecked("Database", title, "It is embedded in the data folder, which was not opened.");
  try {
    await (await openConnection(databaseUrl)).end();
    return { connection: "Database", title, result: "passed", detail: "The server accepts the user." };
  } catch (error) {
    return failure("Database", title, error);
  }
}

function report(checks: Check[]): void {
  for (const connection of connections) {
    print(connection);
    for (const { result, title, detail } of checks.filter((check) => check.connection === connection))
      print(`  ${(result === "failed" ? "FAILED" : result).padEnd(11)}  ${title}: ${detail}`);
  }
  const count = (wanted: Check["result"]): number => checks.filter(({ result }) => result === wanted).length;
  tell(`${counted(count("passed"), "check")} passed, ${count("failed")} failed, ${count("not checked")} not checked.`);
  if (count("failed") > 0) process.exitCode = 1;
}

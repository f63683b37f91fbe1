import { homedir, hostname } from "node:os";
import { join, resolve } from "node:path";
import type { Level } from "pino";
import { z } from "zod";
import { CuratorError } from "@/lib/base/errors";
import { assertProxiesUsable } from "@/lib/base/proxy";
import type { Connection } from "@/lib/core/connection-check";
import { catalogAdapterOf, lakeAdapterOf } from "./adapters";
import { readDatabricksSettings, type DatabricksSettings } from "./databricks";
import { readEditorSettings, type EditorSettings } from "./editor";
import { readGroup, secureAddress, type Environment } from "./group";
import { isWebAddress } from "./library-address";
import { readServicePrincipal, type ServicePrincipal } from "./service-principal";
import { readEntraSettings, type EntraSettings } from "./sign-in";

const general = z.object({
  GLD_SECOND_PERSON: z.stringbool("must be on or off").optional(),
  GLD_LOG_LEVEL: z.enum(["info", "warn", "error"], "must be info, warn or error").optional(),
});
const database = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgresql://")
    .optional(),
});
const mirror = z.url({ protocol: /^https?$/, error: "must be a web address" }).optional();
const github = z.object({ GLD_GITHUB_API: mirror });
const statistics = z.object({ GLD_WORLD_BANK_API: mirror, GLD_ILOSTAT_API: mirror });
const teams = z.object({ GLD_TEAMS_WEBHOOK: secureAddress.optional() });

export type Settings = {
  dataDir: string;
  /** Null when none was given: the data folder's own library is used, or else the sample. */
  library: string | null;
  /** Null for the embedded database. */
  databaseUrl: string | null;
  secondPerson: boolean;
  logLevel?: Level;
  /** For a network that reaches these services only through a mirror. */
  githubApi?: string;
  worldBankApi?: string;
  ilostatApi?: string;
  teamsWebhook?: string;
  /** Each of these is null where the embedded part is used. */
  editor: EditorSettings | null;
  entra: EntraSettings | null;
  databricks: DatabricksSettings | null;
  servicePrincipal: ServicePrincipal | null;
};

type SettingsFault = { connection: Connection; error: CuratorError };

/** Takes each group that is wrong as unset, and lists it. */
export function examineSettings(env: Environment): { settings: Settings; faults: SettingsFault[] } {
  const faults: SettingsFault[] = [];
  function read<Group>(connection: Connection, reader: (env: Environment) => Group): Group | null {
    try {
      return reader(env);
    } catch (error) {
      if (!(error instanceof CuratorError)) throw error;
      faults.push({ connection, error });
      return null;
    }
  }
  const set = {
    ...read("Database", () => readGroup(env, database)),
    ...read("Worker", () => readGroup(env, general)),
    ...read("GitHub", () => readGroup(env, github)),
    ...read("Worker", () => readGroup(env, statistics)),
    ...read("Teams", () => readGroup(env, teams)),
  };
  const entra = read("Sign-in", readEntraSettings);
  const { GLD_DATA_DIR, GLD_LIBRARY } = env;
  const settings = {
    // The sample has a default folder of its own, so that it never mixes with real data.
    dataDir: resolve(GLD_DATA_DIR || join(homedir(), ".gld-curator", GLD_LIBRARY ? "data" : "sample")),
    library: GLD_LIBRARY ? (isWebAddress(GLD_LIBRARY) ? GLD_LIBRARY : resolve(GLD_LIBRARY)) : null,
    databaseUrl: set.DATABASE_URL ?? null,
    secondPerson: set.GLD_SECOND_PERSON ?? entra !== null,
    logLevel: set.GLD_LOG_LEVEL,
    githubApi: set.GLD_GITHUB_API,
    worldBankApi: set.GLD_WORLD_BANK_API,
    ilostatApi: set.GLD_ILOSTAT_API,
    teamsWebhook: set.GLD_TEAMS_WEBHOOK,
    editor: read("Catalog", readEditorSettings),
    databricks: read("Lake", readDatabricksSettings),
    servicePrincipal: read("Library", readServicePrincipal),
    entra,
  };
  // A proxy that is set for other programs must not stop an installation that calls no service.
  const { editor, databricks, servicePrincipal, teamsWebhook } = settings;
  if (entra || editor || databricks || servicePrincipal || teamsWebhook) read("Worker", assertProxiesUsable);
  return { settings, faults };
}

/** The error names everything that is missing or wrong. */
export function readSettings(env: Environment): Settings {
  const { settings, faults } = examineSettings(env);
  if (faults.length === 0) return settings;
  const all = (part: "message" | "nextStep"): string => [...new Set(faults.map(({ error }) => error[part]))].join(" ");
  throw new CuratorError("BAD_SETTINGS", { message: all("message"), nextStep: all("nextStep") });
}

/** Whether jobs keep nothing in the data folder, so that workers on other machines can share them. */
export const sharesNoDisk = (settings: Settings): boolean =>
  settings.databaseUrl !== null &&
  [lakeAdapterOf(settings), catalogAdapterOf(settings)].every(({ kind }) => kind !== "embedded");

/** Only the holder of a data folder's lock does jobs there, so the folder names the worker, across restarts too. */
export const workerNameOf = ({ dataDir }: Settings): string => `${hostname()}:${dataDir}`;

/** The settings once the launcher has filled the gaps. It hands them to the other processes as their environment. */
export type LiveSettings = Settings & { library: string; databaseUrl: string };

export const toEnvironment = (settings: LiveSettings): Record<string, string> => ({
  GLD_DATA_DIR: settings.dataDir,
  GLD_LIBRARY: settings.library,
  DATABASE_URL: settings.databaseUrl,
  GLD_SECOND_PERSON: String(settings.secondPerson),
});

export function readLiveSettings(env: Environment): LiveSettings {
  const { library, databaseUrl, ...rest } = readSettings(env);
  if (library && databaseUrl) return { ...rest, library, databaseUrl };
  throw new CuratorError("NOT_LAUNCHED", {
    message: "This process has no library or no database.",
    nextStep: "Start it with `gld-curator serve`.",
  });
}

export const sampleLibraryIn = (dataDir: string): string => join(dataDir, "sample-library");

/** For unfinished files. It is emptied at each start. */
export const scratchDirIn = (dataDir: string): string => join(dataDir, "tmp");

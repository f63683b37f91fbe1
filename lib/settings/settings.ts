import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { CuratorError } from "@/lib/errors/curator-error";
import { readDatabricksSettings, type DatabricksSettings } from "./databricks";
import { readEditorSettings, type EditorSettings } from "./editor";
import { readGroup, secureAddress, type Environment } from "./group";
import { readServicePrincipal, type ServicePrincipal } from "./service-principal";
import { readEntraSettings, type EntraSettings } from "./sign-in";

const variables = z.object({
  GLD_DATA_DIR: z.string().optional(),
  GLD_LIBRARY: z.string().optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgresql://")
    .optional(),
  GLD_GITHUB_API: z.url({ protocol: /^https?$/, error: "must be a web address" }).optional(),
  GLD_SECOND_PERSON: z.stringbool("must be on or off").optional(),
  GLD_TEAMS_WEBHOOK: secureAddress.optional(),
});

export const isWebAddress = (library: string): boolean => /^https?:/i.test(library);

export type Settings = {
  dataDir: string;
  /** Null when none was given: the data folder's own library is used, or else the sample. */
  library: string | null;
  /** Null for the embedded database. */
  databaseUrl: string | null;
  secondPerson: boolean;
  /** For a network that reaches GitHub only through a mirror. */
  githubApi?: string;
  teamsWebhook?: string;
  /** Each of these is null where the embedded part is used. */
  editor: EditorSettings | null;
  entra: EntraSettings | null;
  databricks: DatabricksSettings | null;
  servicePrincipal: ServicePrincipal | null;
};

export function readSettings(env: Environment): Settings {
  const { GLD_DATA_DIR, GLD_LIBRARY, ...set } = readGroup(env, variables);
  const entra = readEntraSettings(env);
  return {
    // The sample has a default folder of its own, so that it never mixes with real data.
    dataDir: resolve(GLD_DATA_DIR ?? join(homedir(), ".gld-curator", GLD_LIBRARY ? "data" : "sample")),
    library: GLD_LIBRARY === undefined ? null : isWebAddress(GLD_LIBRARY) ? GLD_LIBRARY : resolve(GLD_LIBRARY),
    databaseUrl: set.DATABASE_URL ?? null,
    secondPerson: set.GLD_SECOND_PERSON ?? entra !== null,
    githubApi: set.GLD_GITHUB_API,
    teamsWebhook: set.GLD_TEAMS_WEBHOOK,
    editor: readEditorSettings(env),
    entra,
    databricks: readDatabricksSettings(env),
    servicePrincipal: readServicePrincipal(env),
  };
}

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

/** For files in the making. It is emptied at each start. */
export const scratchDirIn = (dataDir: string): string => join(dataDir, "tmp");

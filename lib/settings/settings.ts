import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { CuratorError } from "@/lib/errors/curator-error";

const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === "" ? undefined : value), schema.optional());

const environment = z.object({
  GLD_DATA_DIR: optional(z.string()),
  GLD_LIBRARY: optional(z.string().regex(/^(?!https?:)/i, "must be a folder on this machine")),
  DATABASE_URL: optional(z.string().regex(/^postgres(ql)?:\/\//, "must start with postgresql://")),
  GLD_GITHUB_API: optional(z.url({ protocol: /^https?$/, error: "must be a web address" })),
  GLD_SECOND_PERSON: optional(z.stringbool("must be on or off")),
});

export type Settings = {
  dataDir: string;
  /** Null when none was given: the data folder's own library is used, or else the sample. */
  library: string | null;
  /** Null for the embedded database. */
  databaseUrl: string | null;
  secondPerson: boolean;
  /** For a network that reaches GitHub only through a mirror. */
  githubApi?: string;
};

export function readSettings(env: Record<string, string | undefined>): Settings {
  const parsed = environment.safeParse(env);
  if (!parsed.success) {
    throw new CuratorError("BAD_SETTINGS", {
      message: parsed.error.issues.map((issue) => `${issue.path.join(".")} ${issue.message}.`).join(" "),
      nextStep: "Correct the setting and start again.",
    });
  }
  const { GLD_DATA_DIR, GLD_LIBRARY, DATABASE_URL, GLD_SECOND_PERSON, GLD_GITHUB_API } = parsed.data;
  return {
    // The sample has a default folder of its own, so that it never mixes with real data.
    dataDir: resolve(GLD_DATA_DIR ?? join(homedir(), ".gld-curator", GLD_LIBRARY ? "data" : "sample")),
    library: GLD_LIBRARY ? resolve(GLD_LIBRARY) : null,
    databaseUrl: DATABASE_URL ?? null,
    secondPerson: GLD_SECOND_PERSON ?? false,
    githubApi: GLD_GITHUB_API,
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

export function readLiveSettings(env: Record<string, string | undefined>): LiveSettings {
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

import { randomUUID } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { z } from "zod";
import { refusal } from "@/lib/errors/curator-error";
import { sampleLibraryIn, type Settings } from "./settings";

const MEMORY_FILE = "curator.json";
/** Folders that GLD Curator writes to and deletes from. */
const OWN_FOLDERS = ["lake", "catalog", "cache", "tmp", "database"];

const memory = z.object({
  id: z.string(),
  library: z.string().nullable(),
  database: z.enum(["embedded", "postgresql"]),
});
type Memory = z.infer<typeof memory>;

/**
 * Makes the data folder on first use, and later holds the caller to the library and the kind of database that it
 * was made with. `id` is also kept in the database, so that the two can tell that they belong together.
 */
export function claimDataFolder(settings: Settings): { id: string; library: string } {
  const { dataDir, library } = settings;
  const file = join(dataDir, MEMORY_FILE);
  const database = settings.databaseUrl ? "postgresql" : "embedded";
  const remembered = existsSync(file)
    ? memory.parse(JSON.parse(readFileSync(file, "utf8")))
    : create(settings, database);
  const own = remembered.library ?? sampleLibraryIn(dataDir);

  if (library !== null && library !== own && real(library) !== real(own)) {
    throw refusal(
      "OTHER_LIBRARY",
      `The data in ${dataDir} comes from ${remembered.library ?? "the sample library"}, not from ${library}.`,
      `Give this library a data folder of its own with --data DIR. If the library has only moved, edit ${file}.`,
    );
  }
  if (database !== remembered.database) {
    // An empty database would say that nothing is approved, and the stacks would follow it.
    throw refusal(
      "OTHER_DATABASE",
      `The decisions about the data in ${dataDir} are in the ${remembered.database === "embedded" ? "embedded" : "PostgreSQL"} database.`,
      remembered.database === "embedded" ? "Unset DATABASE_URL, or use another data folder." : "Set DATABASE_URL.",
    );
  }
  return { id: remembered.id, library: own };
}

function create({ dataDir, library }: Settings, database: Memory["database"]): Memory {
  if (library !== null) {
    if (!statSync(library, { throwIfNoEntry: false })?.isDirectory()) {
      throw refusal(
        "NO_LIBRARY",
        `The library ${library} is not a folder.`,
        "Check the path given as --library or GLD_LIBRARY.",
      );
    }
    const inside = relative(library, dataDir);
    if (inside.split(/[\\/]/)[0] !== ".." && !isAbsolute(inside)) {
      throw refusal(
        "DATA_IN_LIBRARY",
        `${dataDir} is inside the library, which is only ever read.`,
        "Choose another with --data DIR.",
      );
    }
  }
  const taken = OWN_FOLDERS.find((name) => existsSync(join(dataDir, name)));
  if (taken) {
    throw refusal(
      "FOLDER_IN_USE",
      `${dataDir} already has a "${taken}" that GLD Curator did not make.`,
      "Give --data an empty folder.",
    );
  }

  mkdirSync(dataDir, { recursive: true });
  chmodSync(dataDir, 0o700);
  const made = { id: randomUUID(), library, database };
  const unfinished = join(dataDir, `${MEMORY_FILE}.${process.pid}`);
  writeFileSync(unfinished, `${JSON.stringify(made, null, 2)}\n`, { flush: true });
  renameSync(unfinished, join(dataDir, MEMORY_FILE));
  return made;
}

const real = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

import { randomUUID } from "node:crypto";
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { z } from "zod";
import { hasErrorCode, refusal } from "@/lib/errors/curator-error";
import { isWebAddress, readLibraryAddress, urlOf } from "./library-address";
import { noServicePrincipal } from "./service-principal";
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

export const isDataFolder = (dataDir: string): boolean => existsSync(join(dataDir, MEMORY_FILE));

/**
 * Makes the data folder on first use, and later holds the caller to the library and the kind of database that it
 * was made with. `id` is also kept in the database, so that the two can tell that they belong together.
 */
export function claimDataFolder(settings: Settings, newId: string = randomUUID()): { id: string; library: string } {
  const { dataDir } = settings;
  const library = settings.library && plainly(settings.library);
  const file = join(dataDir, MEMORY_FILE);
  const database = settings.databaseUrl ? "postgresql" : "embedded";
  if (!isDataFolder(dataDir)) create(dataDir, { id: newId, library, database });
  const remembered = memory.parse(JSON.parse(readFileSync(file, "utf8")));
  const own = remembered.library ?? sampleLibraryIn(dataDir);

  if (library !== null && identityOf(library) !== identityOf(own)) {
    throw refusal(
      "OTHER_LIBRARY",
      `The data in ${dataDir} comes from ${remembered.library ?? "the sample library"}, not from ${library}.`,
      `Give this library a data folder of its own with --data DIR. If the library has only moved, or was mistyped, edit ${file}.`,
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
  if (isWebAddress(own) && !settings.servicePrincipal) throw noServicePrincipal();
  return { id: remembered.id, library: own };
}

/** Of two processes that do this at once, the first decides, and the other reads what it wrote. */
function create(dataDir: string, made: Memory): void {
  const { library } = made;
  if (library !== null && !isWebAddress(library)) {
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
  if (taken && !isDataFolder(dataDir)) {
    throw refusal(
      "FOLDER_IN_USE",
      `${dataDir} already has a "${taken}" that GLD Curator did not make.`,
      "Give --data an empty folder.",
    );
  }

  mkdirSync(dataDir, { recursive: true });
  chmodSync(dataDir, 0o700);
  const unfinished = join(dataDir, `${MEMORY_FILE}.${process.pid}`);
  try {
    writeFileSync(unfinished, `${JSON.stringify(made, null, 2)}\n`, { flush: true });
    linkSync(unfinished, join(dataDir, MEMORY_FILE));
  } catch (error) {
    if (!hasErrorCode(error, "EEXIST")) throw error;
  } finally {
    rmSync(unfinished, { force: true });
  }
}

/** A browser spells one SharePoint folder in many ways. */
const plainly = (library: string): string => (isWebAddress(library) ? urlOf(readLibraryAddress(library)) : library);

function identityOf(library: string): string {
  if (isWebAddress(library)) return decodeURIComponent(plainly(library)).toLowerCase();
  return existsSync(library) ? realpathSync(library) : library;
}

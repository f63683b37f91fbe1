import { randomUUID } from "node:crypto";
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { DISKS_OWN, isInside } from "@/lib/base/disk";
import { hasErrorCode, refusal, type CuratorError } from "@/lib/base/errors";
import { isWebAddress, readLibraryAddress, urlOf } from "./library-address";
import { noServicePrincipal } from "./service-principal";
import { sampleLibraryIn, type Settings } from "./settings";

const MEMORY_FILE = "curator.json";
/** Folders that GLD Curator writes to and deletes from. */
const OWN_FOLDERS = ["lake", "catalog", "cache", "tmp", ".staging", "database"];

const memory = z.object({
  id: z.string(),
  library: z.string().nullable(),
  /** Null until a database has admitted the folder, which is tied to nothing until then. */
  database: z.enum(["embedded", "postgresql"]).nullable(),
});
type Memory = z.infer<typeof memory>;

export type Claim = {
  /** Also kept in the database, so that the two can tell that they belong together. */
  id: string;
  library: string;
  /** Set when the folder remembers another library. It is for the caller to throw, unless that one gave no version. */
  otherLibrary: CuratorError | null;
  /** Ties the folder to this library and this kind of database. Call it once the database has admitted them. */
  remember(): void;
};

/** For what is finished by renaming it into the data folder. That cannot be done from `tmp`, which may be another disk. */
export const stagingDirIn = (dataDir: string): string => join(dataDir, ".staging");
export const lakeDirIn = (dataDir: string): string => join(dataDir, "lake");

export const isDataFolder = (dataDir: string): boolean => existsSync(join(dataDir, MEMORY_FILE));

/** Makes the data folder on first use, and later checks that the caller uses the same library and its kind of database. */
export function claimDataFolder(settings: Settings, newId: string = randomUUID()): Claim {
  const { dataDir } = settings;
  const given = settings.library && plainly(settings.library);
  if (!isDataFolder(dataDir)) create(dataDir, newId, given);
  const remembered = memory.parse(JSON.parse(readFileSync(join(dataDir, MEMORY_FILE), "utf8")));
  const isOther = given !== null && identityOf(given) !== identityOf(remembered.library ?? sampleLibraryIn(dataDir));
  if (isOther) checkLibrary(given, dataDir);

  const { id } = remembered;
  const library = isOther ? given : remembered.library;
  const database = settings.databaseUrl ? "postgresql" : "embedded";
  // An empty database would say that nothing is approved, and the stacks would follow it.
  if (remembered.database && database !== remembered.database) throw otherDatabase(dataDir, remembered);
  if (library && isWebAddress(library) && !settings.servicePrincipal) throw noServicePrincipal();

  return {
    id,
    library: library ?? sampleLibraryIn(dataDir),
    otherLibrary: isOther && remembered.database ? otherLibrary(dataDir, remembered, given) : null,
    remember() {
      if (isOther || !remembered.database) write(dataDir, { id, library, database }, renameSync);
    },
  };
}

const otherLibrary = (dataDir: string, { library }: Memory, given: string): CuratorError =>
  refusal(
    "OTHER_LIBRARY",
    `The data in ${dataDir} comes from ${library ?? "the sample library"}, not from ${given}.`,
    `Give this library a data folder of its own with --data DIR. If the library has only moved, edit ${join(dataDir, MEMORY_FILE)}.`,
  );

const otherDatabase = (dataDir: string, { database }: Memory): CuratorError =>
  refusal(
    "OTHER_DATABASE",
    `The decisions about the data in ${dataDir} are in the ${database === "embedded" ? "embedded" : "PostgreSQL"} database.`,
    database === "embedded" ? "Unset DATABASE_URL, or use another data folder." : "Set DATABASE_URL.",
  );

function checkLibrary(library: string, dataDir: string): void {
  if (isWebAddress(library)) return;
  if (!statSync(library, { throwIfNoEntry: false })?.isDirectory()) {
    throw refusal(
      "NO_LIBRARY",
      `The library ${library} is not a folder.`,
      "Check the path given as --library or GLD_LIBRARY.",
    );
  }
  if (isInside(library, dataDir)) {
    throw refusal(
      "DATA_IN_LIBRARY",
      `${dataDir} is inside the library, which GLD Curator never writes to.`,
      "Choose another folder with --data DIR.",
    );
  }
}

const isEmptyDisk = (dir: string): boolean =>
  lstatSync(dir).dev !== statSync(dirname(dir)).dev && readdirSync(dir).every((name) => name === DISKS_OWN);

/** Of two processes that do this at once, the first decides, and the other reads what it wrote. */
function create(dataDir: string, id: string, library: string | null): void {
  if (library !== null) checkLibrary(library, dataDir);
  const taken = OWN_FOLDERS.find(
    (name) => existsSync(join(dataDir, name)) && !(name === "tmp" && isEmptyDisk(join(dataDir, name))),
  );
  if (taken && !isDataFolder(dataDir)) {
    throw refusal(
      "FOLDER_IN_USE",
      `${dataDir} already has a "${taken}" that GLD Curator did not make.`,
      "Give --data an empty folder.",
    );
  }

  mkdirSync(dataDir, { recursive: true });
  chmodSync(dataDir, 0o700);
  try {
    write(dataDir, { id, library, database: null }, linkSync);
  } catch (error) {
    if (!hasErrorCode(error, "EEXIST")) throw error;
  }
}

function write(dataDir: string, content: Memory, putInPlace: (from: string, to: string) => void): void {
  const unfinished = join(dataDir, `${MEMORY_FILE}.${process.pid}`);
  try {
    writeFileSync(unfinished, `${JSON.stringify(content, null, 2)}\n`, { flush: true });
    putInPlace(unfinished, join(dataDir, MEMORY_FILE));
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

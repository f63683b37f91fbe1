import type { Warning } from "@/lib/base/errors";
import type { LibraryFile, LibraryListing } from "@/lib/core/library-file";
import { isReadme } from "@/lib/core/names/file-kinds";
import { versionKey, type VersionIdentity } from "@/lib/core/names/folder-name";
import { chooseDataFile, chooseProgram } from "./choose-files";
import { findCandidates, type Candidate, type SkippedFolder } from "./find-candidates";
import { byPath, folderTree, holdsFiles, outsideWork, type Folder } from "./folder-tree";
import { filingOf, isInOwnCountry, pickAmongRivals } from "./pick-among-rivals";

export type VersionFolder = {
  /** Such as `tha_2021_lfs_q2/1/2`. */
  key: string;
  name: string;
  path: string;
  identity: VersionIdentity;
  dataFile: LibraryFile | null;
  program: LibraryFile | null;
  /** From this folder and its master, outside Work. */
  readmes: LibraryFile[];
  /** The master folder beside it with the same M, if that holds any file. */
  masterPath: string | null;
  /** Everything in the folder but Work. */
  files: LibraryFile[];
  /** Part of this folder or its master could not be read, so a file's absence proves nothing. */
  incomplete: boolean;
  warnings: Warning[];
};

/**
 * The versions in a library and the folders that are not read, both sorted by path.
 * `knownPaths` gives, by key, the path taken last time.
 */
export function discover(
  listing: LibraryListing,
  knownPaths: ReadonlyMap<string, string>,
): { versions: VersionFolder[]; skipped: SkippedFolder[] } {
  const root = folderTree(listing);
  const found = findCandidates(root);
  const picked = pickAmongRivals(found.candidates, knownPaths, root);
  const rootIsSurvey = found.surveyFolders === 0;
  return {
    versions: picked.taken.map((candidate) => describeVersion(candidate, rootIsSurvey)).sort(byPath),
    // An unreadable duplicate is listed once, as a duplicate.
    skipped: [...new Map([...found.skipped, ...picked.skipped].map((folder) => [folder.path, folder])).values()].sort(
      byPath,
    ),
  };
}

const filesIn = (folders: Folder[]): LibraryFile[] => folders.flatMap(({ files }) => files).sort(byPath);
const unreadableIn = (folders: Folder[]): string[] =>
  folders.filter(({ unreadable }) => unreadable !== null).map(({ path }) => path);

function describeVersion(candidate: Candidate, rootIsSurvey: boolean): VersionFolder {
  const { folder, identity, masters } = candidate;
  const { name, path } = folder;
  const own = outsideWork(folder);
  const withMasters = [...own, ...masters.flatMap(outsideWork)];
  const contents = { name, path, identity, files: filesIn(own), unreadable: unreadableIn(own) };
  const data = chooseDataFile(contents);
  const program = chooseProgram(contents);

  return {
    key: versionKey(identity),
    name,
    path,
    identity,
    dataFile: data.file,
    program: program.file,
    readmes: filesIn(withMasters).filter((file) => isReadme(file.path)),
    masterPath: masters.find(holdsFiles)?.path ?? null,
    files: contents.files,
    incomplete: unreadableIn(withMasters).length > 0,
    warnings: [...folderWarnings(candidate, rootIsSurvey), ...data.warnings, ...program.warnings],
  };
}

function folderWarnings({ folder, identity, standard }: Candidate, rootIsSurvey: boolean): Warning[] {
  const warnings: Warning[] = [];
  if (!standard) {
    const message = "The folder's name departs from the form KEN_2016_LFS_V01_M_V02_A_GLD, but could be read.";
    warnings.push({ code: "nonstandard-name", message });
  }
  const filing = filingOf(folder.path, identity);
  const atHome = filing === "root" ? rootIsSurvey : filing === "own-survey" && isInOwnCountry(folder.path, identity);
  if (!atHome) {
    const message = `The version is filed at ${folder.path}, not under its own country and survey. Its name decides what it is.`;
    warnings.push({ code: "parent-differs", message });
  }
  return warnings;
}

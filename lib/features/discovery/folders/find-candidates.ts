import { parseFolderName, type SurveyIdentity, type VersionIdentity } from "@/lib/core/names/folder-name";
import { outsideWork, subfolders, type Folder } from "./folder-tree";

export type SkippedFolder = { path: string; code: string; reason: string };

/** A folder with a version's name, wherever it is filed. */
export type Candidate = {
  folder: Folder;
  identity: VersionIdentity;
  standard: boolean;
  /** The master folders beside it with the same survey and M. More than one only when they differ in case or padding. */
  masters: Folder[];
};

type Findings = { candidates: Candidate[]; skipped: SkippedFolder[]; surveyFolders: number };

// What version control, unzipping and the recycle bin leave can mirror the whole library.
const SYSTEM_FOLDER = /^(?:\.|__MACOSX$|\$RECYCLE\.BIN$)/i;
const COUNTRY_PATH = /^[A-Z]{3}$/;
const ATTEMPTED_VERSION = /_V\d+[-_ ]?[MA]/i;

/** Walks down to the version and master folders, and lists whatever else it meets. */
export function findCandidates(root: Folder): Findings {
  const findings: Findings = { candidates: [], skipped: [], surveyFolders: 0 };
  const reportUnreadable = (folders: Folder[]): void => {
    for (const { path, unreadable } of folders) {
      if (unreadable !== null) findings.skipped.push(unreadableFolder(path, unreadable));
    }
  };

  function search(parent: Folder): void {
    reportUnreadable([parent]);
    const children = subfolders(parent)
      .filter(({ name }) => !SYSTEM_FOLDER.test(name))
      .map((folder) => ({ folder, parsed: parseFolderName(folder.name) }));

    const masters = new Map<string, Folder[]>();
    for (const { folder, parsed } of children) {
      if (parsed.kind !== "master") continue;
      const key = masterKey(parsed.identity);
      masters.set(key, [...(masters.get(key) ?? []), folder]);
    }

    for (const { folder, parsed } of children) {
      switch (parsed.kind) {
        case "harmonized": {
          const { identity, standard } = parsed;
          findings.candidates.push({ folder, identity, standard, masters: masters.get(masterKey(identity)) ?? [] });
          reportUnreadable(outsideWork(folder));
          break;
        }
        case "master":
          reportUnreadable(outsideWork(folder));
          break;
        case "survey":
          findings.surveyFolders++;
          search(folder);
          break;
        case "invalid":
          if (COUNTRY_PATH.test(folder.path) || folder.unreadable !== null || leadsToSurveys(folder)) search(folder);
          else findings.skipped.push(unrecognisedFolder(folder));
          break;
        case "other-collection":
          break;
      }
    }
  }

  search(root);
  return findings;
}

const masterKey = ({ tableName, survey, master }: SurveyIdentity & { master: number }): string =>
  `${tableName}/${survey}/${master}`;

/** A folder such as "Kenya" or "Archive" is searched when it holds folders that are understood. */
const leadsToSurveys = (folder: Folder): boolean =>
  !ATTEMPTED_VERSION.test(folder.name) &&
  [...folder.folders.values()].some((child) => parseFolderName(child.name).kind !== "invalid" || leadsToSurveys(child));

const unrecognisedFolder = ({ name, path }: Folder): SkippedFolder => ({
  path,
  code: "unrecognised-folder",
  reason:
    `"${name}" is not named like a country (KEN), a survey (KEN_2016_LFS) or a version ` +
    "(KEN_2016_LFS_V01_M_V02_A_GLD), so nothing in it is read. Rename it if it holds a version; otherwise it can stay.",
});

const unreadableFolder = (path: string, cause: string): SkippedFolder => ({
  path,
  code: "unreadable",
  reason: `${path || "The library"} could not be read (${cause}). Check that it opens and its permissions, then sync again.`,
});

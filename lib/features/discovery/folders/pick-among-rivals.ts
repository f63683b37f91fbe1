import {
  identityOfVersion,
  isSameSurvey,
  parseFolderName,
  versionKey,
  type SurveyIdentity,
} from "@/lib/core/names/folder-name";
import type { Candidate, SkippedFolder } from "./find-candidates";
import { byPath, isOutOfSight, type Folder } from "./folder-tree";

/** Best first. A version at the root is filed correctly only when the root is a survey folder, whose name no listing shows. */
const filings = ["own-survey", "root", "misfiled"] as const;
type Filing = (typeof filings)[number];

export function filingOf(path: string, identity: SurveyIdentity): Filing {
  const parentName = path.split("/").at(-2);
  if (parentName === undefined) return "root";
  const parent = parseFolderName(parentName);
  return parent.kind === "survey" && isSameSurvey(parent.identity, identity) ? "own-survey" : "misfiled";
}

/** Whether the survey folder is at the root or in its own country's folder, not in "Archive" or another country's. */
export function isInOwnCountry(path: string, { country }: SurveyIdentity): boolean {
  const above = path.split("/").slice(0, -2).join("/");
  return above === "" || above.toUpperCase() === country;
}

const filingRank = (path: string, identity: SurveyIdentity): number => filings.indexOf(filingOf(path, identity));

/** Leaves one survey for each table and one folder for each version. The rest are skipped. */
export function pickAmongRivals(
  candidates: Candidate[],
  knownPaths: ReadonlyMap<string, string>,
  root: Folder,
): { taken: Candidate[]; skipped: SkippedFolder[] } {
  const ranked = bestFirst(candidates, knownPaths);
  const owners = tableOwners([...[...knownPaths.values()].sort(), ...ranked.map(({ folder }) => folder.path)]);
  const taken = new Map<string, Candidate>();
  const skipped: SkippedFolder[] = [];

  for (const candidate of ranked) {
    const { identity } = candidate;
    const { path } = candidate.folder;
    const key = versionKey(identity);
    const owner = owners.get(identity.tableName);
    const holder = taken.get(key)?.folder.path;
    const known = knownPaths.get(key);

    if (owner && !isSameSurvey(owner.identity, identity)) skipped.push(tableTaken(path, identity, owner.path));
    else if (holder !== undefined) skipped.push(duplicate(path, holder));
    else if (known !== undefined && !mayReplace(candidate, known, root)) skipped.push(displaced(path, known));
    else taken.set(key, candidate);
  }
  return { taken: [...taken.values()], skipped };
}

function bestFirst(candidates: Candidate[], knownPaths: ReadonlyMap<string, string>): Candidate[] {
  const scored = candidates.map((candidate) => {
    const { folder, identity, standard } = candidate;
    return {
      candidate,
      filing: filingRank(folder.path, identity),
      known: Number(knownPaths.get(versionKey(identity)) === folder.path),
      tidy: Number(isInOwnCountry(folder.path, identity)) * 2 + Number(standard),
    };
  });
  return scored
    .sort(
      (a, b) =>
        a.filing - b.filing || b.known - a.known || b.tidy - a.tidy || byPath(a.candidate.folder, b.candidate.folder),
    )
    .map(({ candidate }) => candidate);
}

/** The first path to name a table owns it. Known paths come first, since a table outlives its folders. */
function tableOwners(paths: string[]): Map<string, { path: string; identity: SurveyIdentity }> {
  const owners = new Map<string, { path: string; identity: SurveyIdentity }>();
  for (const path of paths) {
    const identity = identityOfVersion(path.slice(path.lastIndexOf("/") + 1));
    if (identity && !owners.has(identity.tableName)) owners.set(identity.tableName, { path, identity });
  }
  return owners;
}

/** A worse-filed folder never replaces the known one. An equal one does not either, while the known one may still be there. */
function mayReplace({ folder, identity }: Candidate, known: string, root: Folder): boolean {
  if (folder.path === known) return true;
  const lead = filingRank(known, identity) - filingRank(folder.path, identity);
  return lead > 0 || (lead === 0 && !isOutOfSight(root, known));
}

const duplicate = (path: string, holder: string): SkippedFolder => ({
  path,
  code: "duplicate-version",
  reason: `${path} is the same version as ${holder}, which is the one read. Remove or renumber one of them.`,
});

const displaced = (path: string, known: string): SkippedFolder => ({
  path,
  code: "duplicate-version",
  reason:
    `${path} is the same version as ${known}, which was read before and cannot be seen now. ` +
    "It is not read in its place. Restore that folder, or move this one there.",
});

const tableTaken = (path: string, { tableName }: SurveyIdentity, owner: string): SkippedFolder => ({
  path,
  code: "table-name-taken",
  reason:
    `${path} would share the table ${tableName} with a differently named survey, ${owner}, so it is not read. ` +
    "Spell the survey names alike if they are one survey; otherwise rename this one.",
});

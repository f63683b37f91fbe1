import { digestOf } from "@/lib/base/digest";
import { counted } from "@/lib/base/format";
import type { Change } from "@/lib/core/db/change";
import { readSetting } from "@/lib/core/db/settings";
import { SUMMARY } from "@/lib/core/runs/queue";
import type { Destination } from "@/lib/core/settings/destination";
import { stacks } from "@/lib/core/surveys/stacks";
import { openDrafts } from "@/lib/features/publishing/drafts/open-drafts";
import { replaceExposedReleases } from "@/lib/features/publishing/releases/release-drafts";
import { nextNumber } from "@/lib/features/publishing/releases/releases";
import { notePredecessors } from "@/lib/features/publishing/sending/predecessor";
import { EXPOSED, EXPOSED_ENTRY } from "@/lib/features/restriction/exposure";
import { adoptReleases } from "./adopt-releases";
import { adoptVersions } from "./adopt-versions";
import { isChange } from "./adoption";
import { carryOver } from "./carry-over";
import { compareClassifications } from "./compare-classifications";
import { matchRows, type Folder, type MatchedFolder } from "./match-rows";
import { byName, versionIdOf, type PredecessorExport } from "./predecessor-row";
import type { Exposure, ListedFolder, TakeoverReport } from "./report";

/** Adopts what the predecessor published. It approves nothing, and where there is nothing new it writes nothing. */
export async function takeOverFrom(change: Change, from: PredecessorExport, at: Destination): Promise<TakeoverReport> {
  const { tx } = change;
  const { fileName, rows: file } = from;
  const destination = at.id;
  const settings = await readSetting(tx, "record");
  const matches = await matchRows(tx, file);
  const { matched, unmatched } = matches;

  const carried = await carryOver(change, at);
  const versions = await adoptVersions(change, matched, destination, settings);
  const releases: TakeoverReport["releases"] = [];
  for (const stack of stacks) {
    const adoptions = await adoptReleases(change, stack, { file, matches, destination, settings });
    releases.push({ stack, adoptions, nextNumber: await nextNumber(tx, stack, destination) });
  }
  const differences = file.some((row) => row.classification) ? compareClassifications(matched) : null;
  const exposed = await findExposed(change, destination);

  // Also those that were sent from here, since the predecessor's may be live beside ours under its other idno.
  const noted = await notePredecessors(tx, [
    ...matched.filter(({ rows }) => rows.some((row) => row.published)).map(({ version }) => version.id),
    ...releases.flatMap(({ adoptions }) => adoptions.map(nameOf)),
  ]);

  const changed = new Set([...versions, ...releases.flatMap((one) => one.adoptions)].filter(isChange).map(nameOf));
  if (changed.size > 0) {
    const newlyExposed = exposed.filter(({ name }) => changed.has(name));
    await draftReplacements(change, newlyExposed, matched, destination);
    const possibleLeaks = (differences ?? []).filter(({ isLeak }) => isLeak).map(nameOf);
    change.audit({
      type: "publication.adopted",
      subject: fileName,
      summary: `took over ${counted(changed.size, "study", "studies")} from ${fileName}, for the ${at.name}`,
      details: { destination, rows: file.length, digest: digestOf(file), possibleLeaks },
    });
    change.request(SUMMARY);
  }
  if (changed.size + carried + noted > 0) change.request({ job: "check", subject: "catalog" });

  return {
    destination: at,
    idnoPattern: settings.idnoPattern,
    rows: file.length,
    changes: changed.size,
    differences,
    exposed,
    versions: versions.sort(byName),
    releases,
    unmatched: listFolders(unmatched),
    duplicates: listFolders([...matched, ...unmatched].filter(({ rows }) => rows.length > 1)),
  };
}

const nameOf = ({ name }: { name: string }): string => name;

async function findExposed({ tx }: Change, destination: string): Promise<Exposure[]> {
  const exposed = await tx.publication.findMany({
    where: { ...EXPOSED, destination, isAdopted: true },
    select: {
      name: true,
      version: { select: { surveyId: true } },
      release: { select: { entries: { where: EXPOSED_ENTRY, select: { surveyId: true } } } },
    },
  });
  return exposed.sort(byName).map(({ name, version, release }) => ({
    name,
    surveys: (release?.entries ?? [version]).flatMap((holder) => holder?.surveyId ?? []).sort(),
  }));
}

/** What a restriction would have done, if these studies had been known when it was made. */
async function draftReplacements(
  change: Change,
  exposed: Exposure[],
  folders: MatchedFolder[],
  destination: string,
): Promise<void> {
  const names = new Set(exposed.map(nameOf));
  const replaced = folders.filter(({ name }) => names.has(name));
  await openDrafts(change, replaced, destination);
  await replaceExposedReleases(change, [...new Set(exposed.flatMap(({ surveys }) => surveys))]);
}

const listFolders = (folders: Folder[]): ListedFolder[] =>
  folders.toSorted(byName).map(({ name, rows }) => ({
    name,
    rows: rows.map(({ row }) => row),
    isPublished: rows.some((row) => row.published),
    isVersionName: rows.some(versionIdOf),
  }));

import { groupBy } from "@/lib/base/collections";
import type { RecordSettings } from "@/lib/core/catalog-record/record-settings";
import type { Change } from "@/lib/core/db/change";
import type { Classification } from "@/lib/core/surveys/classification";
import { idnoOf } from "@/lib/features/publishing/catalog-record/study-record";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";
import {
  adoptionOf,
  asAdopted,
  complete,
  displace,
  auditAdoption,
  VERSION_TAKEN_OVER,
  whyLeftAlone,
  type Addition,
} from "./adoption";
import type { MatchedFolder } from "./match-rows";
import { treatedAs } from "./predecessor-row";
import type { Adoption } from "./report";

type Study = { idno: string; classification: Classification; revisionId: string | null };

/** Saves the versions that the predecessor published. Whatever has been sent or withdrawn here stays as it is. */
export async function adoptVersions(
  change: Change,
  folders: readonly MatchedFolder[],
  destination: string,
  settings: RecordSettings,
): Promise<Adoption[]> {
  const { tx } = change;
  const ids = folders.filter(({ rows }) => rows.some((row) => row.published)).map(({ version }) => version.id);
  const known = await tx.publication.findMany({
    where: { destination, versionId: { in: ids } },
    orderBy: { id: "desc" },
  });
  const ofVersion = groupBy(known, ({ versionId }) => versionId);

  const adoptions: Adoption[] = [];
  const arrivals: Prisma.PublicationCreateManyInput[] = [];
  for (const folder of folders) {
    const study = studyIn(folder, settings);
    if (!study) continue;
    const { id, name } = folder.version;
    const publications = ofVersion.get(id) ?? [];
    const sent = publications.find(({ sentAt }) => sentAt !== null);
    if (sent) {
      adoptions.push(await takeOverAgain(change, sent, study));
      continue;
    }

    const choices = await displace(change, publications[0], VERSION_TAKEN_OVER);
    arrivals.push({ ...asAdopted(change, destination), ...study, name, subject: id, versionId: id, choices });
  }

  const adopted = await tx.publication.createManyAndReturn({ data: arrivals });
  await redraftLaterVersions(change, adopted, destination);
  return [...adoptions, ...adopted.map((publication) => auditAdoption(change, publication))];
}

/** Null unless the file has it as published. It may have gone out as Official Use unless the file says otherwise. */
function studyIn({ rows, version }: MatchedFolder, settings: RecordSettings): Study | null {
  const published = rows.filter((row) => row.published);
  if (!published[0]) return null;
  // A folder that has been renamed since went out under its old name.
  const isSpeltAlike = published.some(({ name }) => name.toUpperCase() === version.name.toUpperCase());
  return {
    idno: idnoOf(isSpeltAlike ? version.name : published[0].name, settings),
    classification: published.every((row) => treatedAs(row) === "Confidential") ? "Confidential" : "Official Use",
    revisionId: version.current?.id ?? null,
  };
}

async function takeOverAgain(change: Change, sent: Publication, study: Study): Promise<Adoption> {
  const leftAlone = whyLeftAlone(sent);
  if (leftAlone) return adoptionOf(sent, leftAlone);
  const { idno, revisionId } = study;
  const known: Addition[] = revisionId && !sent.revisionId ? [{ what: "its data file", data: { revisionId } }] : [];
  return complete(change, sent, idno, known);
}

/** A draft names the live studies of its survey's earlier versions. */
async function redraftLaterVersions(change: Change, adopted: Publication[], destination: string): Promise<void> {
  const ids = adopted.map(({ subject }) => subject);
  const drafts = await change.tx.publication.findMany({
    where: { destination, open: true, version: { survey: { versions: { some: { id: { in: ids } } } } } },
    select: { subject: true },
  });
  for (const { subject } of drafts) change.request({ job: "draft", subject });
}

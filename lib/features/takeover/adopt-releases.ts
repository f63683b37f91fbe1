import { counted } from "@/lib/base/format";
import type { RecordSettings } from "@/lib/core/catalog-record/record-settings";
import type { Change } from "@/lib/core/db/change";
import { releaseName } from "@/lib/core/names/release-name";
import { slotIdOf } from "@/lib/core/names/slot-id";
import type { Stack } from "@/lib/core/surveys/stacks";
import { idnoOf } from "@/lib/features/publishing/catalog-record/study-record";
import { releaseClassification } from "@/lib/features/publishing/releases/release-record";
import { findRelease, openRelease, type Release } from "@/lib/features/publishing/releases/releases";
import { startOver } from "@/lib/features/publishing/start-over";
import {
  adoptionOf,
  asAdopted,
  complete,
  isChange,
  auditAdoption,
  RELEASES_TAKEN_OVER,
  whyLeftAlone,
  type Addition,
} from "./adoption";
import type { Matches } from "./match-rows";
import { pastReleases, type PastRelease } from "./past-releases";
import type { PredecessorRow } from "./predecessor-row";
import type { Adoption } from "./report";

type Entry = { version: string; slot: string; surveyId: string | null };
type Takeover = { file: readonly PredecessorRow[]; matches: Matches; destination: string; settings: RecordSettings };

/** Saves a stack's earlier releases, so that ours follow them. A number that we have used stays ours. */
export async function adoptReleases(change: Change, stack: Stack, takeover: Takeover): Promise<Adoption[]> {
  const { tx } = change;
  const { file, matches, destination, settings } = takeover;
  const folderOf = new Map(matches.matched.flatMap(({ name, rows }) => rows.map((row) => [row, name] as const)));
  const entriesOf = ({ holds }: PastRelease): Entry[] =>
    holds.map(({ survey, row }) => ({
      version: folderOf.get(row) ?? row.name,
      slot: slotIdOf(survey),
      surveyId: matches.surveyIds.has(survey.tableName) ? survey.tableName : null,
    }));

  const adoptions: Adoption[] = [];
  for (const past of pastReleases(file, stack)) {
    const { number, tableVersion } = past;
    const name = releaseName(past);
    const idno = idnoOf(name, settings);
    const sent = await findRelease(tx, { stack, number, publication: { destination, sentAt: { not: null } } });
    if (sent) {
      adoptions.push(await takeOverAgain(change, sent, idno, entriesOf(past)));
      continue;
    }
    const entries = { createMany: { data: entriesOf(past), skipDuplicates: true } };
    const publication = await tx.publication.create({
      data: {
        ...asAdopted(change, destination),
        name,
        subject: name,
        idno,
        classification: releaseClassification(stack),
        release: { create: { stack, number, tableVersion, entries } },
      },
    });
    adoptions.push(auditAdoption(change, publication));
  }

  // Its number and its version statement both follow from the release before it.
  const draft = adoptions.some(isChange) && (await openRelease(tx, stack, destination))?.publication;
  if (draft && !draft.sentAt) await startOver(change, draft, RELEASES_TAKEN_OVER);
  return adoptions;
}

/** A manifest only grows: a later export knows less of an old release, since its stamps have been overwritten. */
async function takeOverAgain(change: Change, sent: Release, idno: string, wanted: Entry[]): Promise<Adoption> {
  const { publication, entries } = sent;
  const leftAlone = whyLeftAlone(publication);
  if (leftAlone) return adoptionOf(publication, leftAlone);

  const keyOf = ({ surveyId, version }: Entry): string => surveyId ?? version.toUpperCase();
  const held = new Set(entries.map(keyOf));
  const added = wanted.filter((entry) => !held.has(keyOf(entry)));
  // These were listed before their surveys had been discovered.
  const names = new Set(added.map(({ version }) => version.toUpperCase()));
  const unlinked = entries.filter(({ surveyId, version }) => !surveyId && names.has(version.toUpperCase()));
  const manifest = {
    deleteMany: { version: { in: unlinked.map(({ version }) => version) } },
    createMany: { data: added, skipDuplicates: true },
  };
  const addition: Addition = {
    what: `${counted(added.length, "survey")} that it might hold`,
    data: { release: { update: { entries: manifest } } },
  };
  return complete(change, publication, idno, added.length > 0 ? [addition] : []);
}

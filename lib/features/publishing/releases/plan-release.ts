import { digestOf } from "@/lib/base/digest";
import { accessPolicyOf } from "@/lib/core/catalog-record/record-settings";
import type { Tx } from "@/lib/core/db/client";
import { readCountryNames, readSetting } from "@/lib/core/db/settings";
import type { Classification } from "@/lib/core/surveys/classification";
import { recordText } from "@/lib/features/publishing/catalog-record/study-record";
import { versionStatement } from "./manifest";
import { buildReleaseRecord, releaseClassification } from "./release-record";
import { lastRelease, loadRelease } from "./releases";

/** All that a pinned release would send, except its files. */
export type ReleasePlan = {
  idno: string;
  record: string;
  classification: Classification;
  accessPolicy: string;
  author: string;
  maxPartBytes: number;
  digest: string;
};

export async function planRelease(tx: Tx, id: number): Promise<ReleasePlan> {
  const release = await loadRelease(tx, id);
  const { stack, number, publication } = release;
  const current = await readSetting(tx, "record");
  // Another idno would be another study, so one that has been sent is kept whatever the pattern is now.
  const settings = publication.sentAt ? { ...current, idnoPattern: publication.idno } : current;
  const record = buildReleaseRecord({
    ...release,
    statement: versionStatement(release, await lastRelease(tx, stack, publication.destination, number)),
    date: publication.recordDate,
    settings,
    nameOfCountry: await readCountryNames(tx),
  });
  const classification = releaseClassification(stack);
  const plan = {
    idno: record.idno,
    record: recordText(record),
    classification,
    accessPolicy: accessPolicyOf(classification, settings),
    author: settings.teamName,
    maxPartBytes: (await readSetting(tx, "release-parts")).maxBytes,
  };
  return { ...plan, digest: digestOf(plan) };
}

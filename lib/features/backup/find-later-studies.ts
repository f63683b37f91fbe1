import type { Catalog } from "@/lib/adapters/catalog/catalog";
import { DEPOSITS_OUT_OF_REACH } from "@/lib/adapters/catalog/deposit-place";
import { groupBy } from "@/lib/base/collections";
import { hasErrorCode } from "@/lib/base/errors";
import type { Tx } from "@/lib/core/db/client";
import { readSetting, type Traces } from "@/lib/core/db/settings";
import { identityOfVersion, versionKey } from "@/lib/core/names/folder-name";
import { isReleaseName, parseReleaseName, releaseName, type ReleaseKey } from "@/lib/core/names/release-name";
import { stacks, type Stack } from "@/lib/core/surveys/stacks";
import { idnoOf } from "@/lib/features/publishing/catalog-record/study-record";
import { releaseClassification } from "@/lib/features/publishing/releases/release-record";
import { nextNumber, stackEntries } from "@/lib/features/publishing/releases/releases";
import { MAY_BE_IN_CATALOG } from "@/lib/features/restriction/exposure";
import { byVersionId } from "@/lib/features/surveys/find-version";
import type { LoadedSurvey, LoadedVersion } from "@/lib/features/surveys/load-surveys";
import type { Publication } from "@/lib/generated/prisma/client";
import type { Mirror } from "./read-summary";

/** Withdrawn releases leave gaps in the catalog's numbers. Two years of monthly ones would all have had to go. */
const NUMBERS_AHEAD = 24;

type Found = Awaited<ReturnType<Catalog["lookUp"]>> | "out of reach";

/** A restore must work where the deposits were lost with the data folder. They are then not known to be gone. */
const lookFor = (catalog: Catalog, idno: string): Promise<Found> =>
  catalog.lookUp(idno).catch((error: unknown) => {
    if (hasErrorCode(error, DEPOSITS_OUT_OF_REACH)) return "out of reach" as const;
    throw error;
  });

/** A study that went out after the backup. `found` is null for a release that has been withdrawn again. */
export type LaterStudy = {
  name: string;
  idno: string;
  classification: string;
  /** It was read back when it was sent. */
  wasConfirmed: boolean;
  found: Found;
} & ({ version: LoadedVersion } | { release: ReleaseKey; mightHold: Set<string> });

type Search = {
  db: Tx;
  catalog: Catalog;
  surveys: readonly LoadedSurvey[];
  mirror: Mirror;
  /** For each name, the replaced database's last Official Use attempt that may still be live, or else its last. */
  traced: ReadonlyMap<string, Traces["sent"][number]>;
  idnoFor(name: string): string;
};

const wentAsOfficialUse = ({ classification }: { classification: string | null }): boolean =>
  classification === "Official Use";

/** A publication saved as Confidential would hide from a restriction that the study was later sent as Official Use. */
const wasOpenedAfter = (
  publication: Pick<Publication, "classification" | "sentAt">,
  trace?: Traces["sent"][number],
): boolean =>
  trace !== undefined &&
  wentAsOfficialUse(trace) &&
  !wentAsOfficialUse(publication) &&
  trace.sentAt > Number(publication.sentAt);

/** Asks the catalog for what the restored database does not know to have been sent. It changes nothing. */
export async function findLaterStudies(
  { db, catalog, surveys, mirror }: Omit<Search, "traced" | "idnoFor">,
  sent: Traces["sent"],
): Promise<LaterStudy[]> {
  const here = sent.filter(({ destination }) => destination === catalog.destination.id);
  const traced = new Map([...here, ...here.filter(wentAsOfficialUse)].map((one) => [one.name, one]));
  const settings = await readSetting(db, "record");
  const idnoFor = (name: string): string => traced.get(name)?.idno ?? idnoOf(mirror.get(name)?.name ?? name, settings);
  const search = { db, catalog, surveys, mirror, traced, idnoFor };

  const laterStudies = await findStudies(search);
  for (const stack of stacks) laterStudies.push(...(await findReleases(search, stack)));
  return laterStudies;
}

/** Those that were being sent at the time of the backup, and that the catalog now shows. */
export async function findArrived(db: Tx, catalog: Catalog): Promise<number[]> {
  const underWay = await db.publication.findMany({
    where: { destination: catalog.destination.id, open: true, sentAt: { not: null }, isTaken: false },
    select: { id: true, idno: true },
  });
  const arrived: number[] = [];
  for (const { id, idno } of underWay) {
    const found = await lookFor(catalog, idno);
    if (found !== "out of reach" && found?.isLive) arrived.push(id);
  }
  return arrived;
}

/** Only where something says that we sent it, so that another's study of the same idno is not taken for ours. */
async function findStudies({ db, catalog, surveys, mirror, traced, idnoFor }: Search): Promise<LaterStudy[]> {
  const destination = catalog.destination.id;
  const saved = groupBy(
    await db.publication.findMany({
      where: { destination, ...MAY_BE_IN_CATALOG },
      select: { subject: true, classification: true, sentAt: true },
    }),
    ({ subject }) => subject,
  );
  const waiting = await db.publication.findMany({
    where: { destination, open: true, signedBy: { not: null }, isTaken: false },
    select: { subject: true },
  });
  const signed = new Set(waiting.map(({ subject }) => subject));

  const laterStudies: LaterStudy[] = [];
  for (const version of surveys.flatMap(({ versions }) => versions)) {
    const { id, name } = version;
    const [trace, mirrored] = [traced.get(name), mirror.get(name)];
    const isKnown = saved.get(id)?.some((one) => !wasOpenedAfter(one, trace));
    if (isKnown || !(trace || mirrored?.isPublished || signed.has(id))) continue;
    const idno = idnoFor(name);
    const found = await lookFor(catalog, idno);
    if (!found) continue;
    // In doubt it counts as sent as Official Use, so that a restriction brings it to the inbox.
    const classification = trace?.classification ?? "Official Use";
    const wasConfirmed = trace?.wasConfirmed ?? mirrored?.isPublished ?? false;
    laterStudies.push({ name, idno, classification, wasConfirmed, found, version });
  }
  return laterStudies;
}

async function findReleases({ db, catalog, mirror, traced, idnoFor }: Search, stack: Stack): Promise<LaterStudy[]> {
  const used = new Set([
    ...[...traced.keys()]
      .filter(isReleaseName)
      .map(parseReleaseName)
      .flatMap((key) => (key?.stack === stack ? key.number : [])),
    ...[...mirror.values()].map(({ lastRelease }) => lastRelease[stack]),
  ]);
  const stacked = (await stackEntries(db, stack)).map(({ version }) => version);
  const first = await nextNumber(db, stack, catalog.destination.id);

  const laterStudies: LaterStudy[] = [];
  for (let number = first, last = Math.max(first - 1, ...used); number <= last + NUMBERS_AHEAD; number++) {
    const name = releaseName({ stack, number });
    const idno = idnoFor(name);
    const found = await lookFor(catalog, idno);
    if ((!found || found === "out of reach") && !used.has(number)) continue;
    last = Math.max(last, number);
    const trace = traced.get(name);
    const released = [...mirror].flatMap(([version, { lastRelease }]) => (lastRelease[stack] >= number ? version : []));
    laterStudies.push({
      name,
      idno,
      classification: releaseClassification(stack),
      wasConfirmed: trace?.wasConfirmed ?? used.has(number),
      found,
      release: { stack, number },
      mightHold: new Set(trace?.holds ?? [...stacked, ...released]),
    });
  }
  return laterStudies;
}

type Known = { mirror: Mirror; sent: Traces["sent"] };

/** Keeps what is known of each version under the name that its folder has now, whose case or padding may have changed. */
export function respell({ mirror, sent }: Known, surveys: readonly LoadedSurvey[]): Known {
  const versions = byVersionId(surveys);
  function now(name: string): string {
    const identity = identityOfVersion(name);
    return (identity && versions.get(versionKey(identity))?.version.name) ?? name;
  }
  return {
    mirror: new Map([...mirror].map(([name, row]) => [now(name), row])),
    sent: sent.map((one) => ({ ...one, name: now(one.name), holds: one.holds.map(now) })),
  };
}

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { notOurs, STUDY_NOT_OURS, type PublishAttempt } from "@/lib/adapters/catalog/catalog";
import { sha256OfFile, withScratch } from "@/lib/base/disk";
import { CuratorError, hasErrorCode, refusal } from "@/lib/base/errors";
import type { Job, JobDefinition } from "@/lib/features/job";
import { prepareDraft } from "@/lib/features/publishing/drafts/prepare-draft";
import { isOfVersion, studyOf, type SignedStudy } from "@/lib/features/publishing/publication";
import { releaseTexts } from "@/lib/features/publishing/releases/release-files";
import { loadRelease } from "@/lib/features/publishing/releases/releases";
import { checkRelease, checkVersion } from "@/lib/features/publishing/sending/check-terms";
import { isPredecessors, otherIdnos } from "@/lib/features/publishing/sending/predecessor";
import {
  assertStillSigned,
  claimOn,
  saveConfirmed,
  saveFailure,
  saveAttempt,
} from "@/lib/features/publishing/sending/save-attempt";
import { findStudies, removeStudy } from "@/lib/features/publishing/sending/studies-in-catalog";
import { assertLogIsWhole } from "@/lib/features/restriction/mirror";
import type { Publication } from "@/lib/generated/prisma/client";
import { checkStudies } from "./check";
import { withdrawDue } from "./withdraw";

/** Sends the signed publication of a version or a release, and reads it back. */
export const publishJob: JobDefinition<string> = {
  async run(job, subject) {
    // A withdrawal that ran later would take the new study with it.
    const done = await withdrawDue(job, subject);
    const { id: destination, doneWord } = job.catalog.destination;
    const publication = await job.db.publication.findFirst({ where: { subject, destination, status: "PUBLISHING" } });
    const study = publication && studyOf(publication);
    if (!study) {
      await assertNotCalledOff(job, subject);
      return checkStudies(job, subject);
    }

    await assertLogIsWhole(job);
    await withScratch(join(job.scratchDir, "sending-"), async (folder) => {
      const gather = publication.versionId ? gatherVersion : gatherRelease;
      const withLocalCopy = await gather(job, publication, study, folder);
      await send(job, publication, study, withLocalCopy).catch((error: unknown) =>
        noteIfTaken(job, publication, error),
      );
    });
    return { text: [...done, `${doneWord} ${study.idno}.`].join(" "), failures: 0 };
  },

  giveUp: saveFailure,
};

/** With nothing to send, a run reads the study back. That must not pass for a sending that was stopped while it waited. */
async function assertNotCalledOff({ db, catalog, runId }: Job, subject: string): Promise<void> {
  const { requestedAt } = await db.run.findUniqueOrThrow({ where: { id: runId } });
  const asked = await db.publication.findFirst({
    where: { subject, destination: catalog.destination.id, publishedBy: { not: null } },
    select: { name: true, status: true, publishedAt: true, updatedAt: true, problem: true, lapse: true },
    orderBy: { id: "desc" },
  });
  // One that has just been asked for again has its own run.
  if (!asked || asked.publishedAt || asked.status === "PUBLISHING" || asked.updatedAt < requestedAt) return;
  const why = asked.problem ?? asked.lapse ?? "It was called off while it waited.";
  throw refusal("NOT_SENT", `${asked.name} was not sent. ${why}`, "Its page shows what can be done next.");
}

type Gather = (
  job: Job,
  publication: Publication,
  study: SignedStudy,
  folder: string,
) => Promise<PublishAttempt["withLocalCopy"]>;

/** The files are made again from the library, and go only if they come to the digest that was signed. */
const gatherVersion: Gather = async (job, publication, study, folder) => {
  await checkVersion(job, publication);
  const prepared = isOfVersion(publication) && (await prepareDraft(job, publication, folder));
  if (prepared && "bundle" in prepared && prepared.bundle.digest === study.digest)
    return ({ fileName }, read) => read(join(folder, fileName));
  throw refusal(
    "SIGN_OFF_LAPSED",
    "The version's files or classification changed after it was signed off, so nothing was sent.",
    "Review the new draft and sign it off.",
  );
};

/** The parts stay in the lake until each is wanted, since together they can be larger than this disk. */
const gatherRelease: Gather = async (job, publication, study, folder) => {
  await checkRelease(job, publication);
  const release = await loadRelease(job.db, publication.id);
  for (const { fileName, text } of releaseTexts(release)) await writeFile(join(folder, fileName), text);

  return async ({ fileName, sha256 }, read) => {
    async function readIfSigned(path: string, found: string): Promise<void> {
      if (found === sha256) return read(path);
      const message = `${fileName} is not the file that was signed, so the release did not go live.`;
      throw refusal("NOT_AS_SIGNED", message, "Have an approver return it, and sign the new draft.");
    }
    const partId = study.files.find((file) => file.fileName === fileName)?.partId;
    if (partId) return job.lake.withLocalPart(release.stack, partId, readIfSigned);
    const path = join(folder, fileName);
    return readIfSigned(path, await sha256OfFile(path));
  };
};

async function send(
  job: Job,
  publication: Publication,
  study: SignedStudy,
  withLocalCopy: PublishAttempt["withLocalCopy"],
): Promise<void> {
  const { catalog, db } = job;
  job.step("Ask the catalog what it will take");
  await catalog.assertAcceptable(study);
  const claim = await claimOn(db, publication);
  const others = await findStudies(catalog, await otherIdnos(db, publication));
  const twins = publication.overwriteBy !== null || (await isPredecessors(db, publication.subject)) ? others : [];
  const inTheWay = [
    ...(claim === "none" ? await findStudies(catalog, [study.idno]) : []),
    ...(claim !== "ours" && twins.length === 0 ? others : []),
  ];
  if (inTheWay.length > 0) throw notOurs(...inTheWay);

  // Asked before each remote write, so that a restriction or a withdrawal stops an upload where it is.
  async function assertLease(): Promise<void> {
    await job.assertLease();
    await assertStillSigned(db, publication);
  }
  await catalog.assertSafe(study, { step: job.step, assertLease });
  await job.change((change) => saveAttempt(change, publication));
  await catalog.publish(study, {
    step: job.step,
    withLocalCopy,
    assertLease,
    async beforeLive() {
      // Sending can take hours.
      await (publication.versionId ? checkVersion : checkRelease)(job, publication);
      await assertLease();
    },
    isFirst: claim !== "ours",
  });

  job.step("Read it back");
  const live = await catalog.readBack(study, "full");
  if (!live || live.differences.length > 0) {
    throw new CuratorError("NOT_CONFIRMED", {
      message: [
        `The catalog was read back and does not show ${study.idno} as it was signed.`,
        ...(live?.differences ?? []),
      ].join(" "),
      nextStep: "Choose Retry to send it again, or withdraw it.",
      transient: true,
    });
  }
  // The same study under the predecessor's other idno is replaced too.
  for (const { idno } of twins) await removeStudy(catalog, idno, { step: job.step, assertLease: job.assertLease });
  await job.change((change) => saveConfirmed(change, publication, live.location, catalog.destination));
}

/** Lets the page offer to overwrite it. */
async function noteIfTaken(job: Job, { id }: Publication, error: unknown): Promise<never> {
  if (hasErrorCode(error, STUDY_NOT_OURS))
    await job.change(({ tx }) =>
      tx.publication.updateMany({ where: { id, status: "PUBLISHING" }, data: { isTaken: true } }),
    );
  throw error;
}

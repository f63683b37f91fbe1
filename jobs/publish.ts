import { join } from "node:path";
import { withScratch } from "@/lib/disk/disk";
import { CuratorError, refusal } from "@/lib/errors/curator-error";
import type { Publication } from "@/lib/generated/prisma/client";
import {
  assertAsIntended,
  recordConfirmed,
  recordFailure,
  recordGoingLive,
  recordSending,
  recordWithdrawn,
} from "@/lib/publication/record-sending";
import type { Job, JobDefinition } from "./job";
import { checkStudies } from "./steps/check-studies";
import { prepareDraft } from "./steps/prepare-draft";
import { readSurveyFolder } from "./steps/read-library";

/** Brings a version's study in the catalog to what people have asked for. Withdrawals go first. */
export const publishJob: JobDefinition<string> = {
  async run(job, versionId) {
    const { id: destination, doneWord } = job.catalog.destination;
    const next = (status: Publication["status"]): Promise<Publication | null> =>
      job.db.publication.findFirst({ where: { versionId, destination, status } });

    const done: string[] = [];
    for (let due = await next("WITHDRAWING"); due; due = await next("WITHDRAWING")) {
      await withdraw(job, due);
      done.push(`Withdrew ${due.idno}.`);
    }

    if (await next("PUBLISHING")) {
      await readSurveyFolder(job, versionId);
      const publication = await next("PUBLISHING");
      if (!publication) throw changedSinceSignOff();
      await withScratch(join(job.scratchDir, "sending-"), (folder) => send(job, publication, folder));
      done.push(`${doneWord} ${publication.idno}.`);
    }
    await checkStudies(job, versionId);
    return { text: done.join(" ") || "Nothing to send.", failures: 0 };
  },

  giveUp: recordFailure,
};

async function withdraw(job: Job, publication: Publication): Promise<void> {
  job.step("Withdraw");
  await job.assertLease();
  await job.catalog.withdraw(publication.idno);
  if (await job.catalog.readBack(publication.idno)) {
    const message = `The catalog still shows ${publication.idno}.`;
    throw new CuratorError("NOT_WITHDRAWN", { message, nextStep: "Withdraw it again.", transient: true });
  }
  await job.change((change) => recordWithdrawn(change, publication));
}

async function send(job: Job, publication: Publication, folder: string): Promise<void> {
  const prepared = await prepareDraft(job, publication, folder);
  if ("problem" in prepared || prepared.bundle.digest !== publication.digest) throw changedSinceSignOff();
  const { bundle } = prepared;

  job.step("Send");
  await job.change((change) => recordSending(change, publication));
  await job.catalog.publish(bundle, folder, () => job.change((change) => recordGoingLive(change, publication)));

  job.step("Read it back");
  const live = await job.catalog.readBack(bundle.idno);
  assertAsIntended(live, bundle);
  await job.change((change) => recordConfirmed(change, publication, live, job.catalog.destination));
}

const changedSinceSignOff = (): CuratorError =>
  refusal(
    "SIGN_OFF_LAPSED",
    "The version's files or classification changed after it was signed off, so nothing was sent.",
    "Review the new draft and sign it off.",
  );

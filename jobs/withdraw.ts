import { CuratorError, explain, hasErrorCode, isTransient } from "@/lib/errors/curator-error";
import { claimOn } from "@/lib/publication/record-sending";
import { recordWithdrawn } from "@/lib/publication/withdrawal";
import type { Job, JobDefinition } from "./job";

/** Removes whatever people have asked to be withdrawn of a version or a release, and says what went. */
export async function withdrawDue(job: Job, subject: string): Promise<string[]> {
  const where = { subject, destination: job.catalog.destination.id, status: "WITHDRAWING" } as const;
  const done: string[] = [];
  for (;;) {
    const due = await job.db.publication.findFirst({ where });
    if (!due) return done;
    await job.assertLease();
    // Leave to overwrite somebody else's study is no leave to delete it.
    const isFirst = (await claimOn(job.db, { ...due, overwriteBy: null })) !== "ours";
    const withdrawal = await job.catalog.withdraw(due.idno, { step: job.step, assertLease: job.assertLease, isFirst });
    if (withdrawal === "removed" && (await job.catalog.lookUp(due.idno))?.isLive) {
      const message = `The catalog still shows ${due.idno}.`;
      throw new CuratorError("NOT_WITHDRAWN", { message, nextStep: "Withdraw it again.", transient: true });
    }
    await job.change((change) => recordWithdrawn(change, due, withdrawal));
    done.push(
      withdrawal === "removed"
        ? `Withdrew ${due.idno}.`
        : `Withdrew our attempt at ${due.idno}, and left somebody else's study of that name.`,
    );
  }
}

/** Sendings whose sign-off lapsed on the way. */
async function haltAbandoned(job: Job, subject: string): Promise<string[]> {
  const abandoned = await job.db.publication.findMany({
    where: {
      subject,
      destination: job.catalog.destination.id,
      status: "FAILED",
      open: false,
      signedBy: null,
      isAdopted: false,
    },
    distinct: "idno",
    select: { idno: true },
  });
  for (const { idno } of abandoned) {
    await job.catalog.halt(idno, job).catch((cause: unknown) => {
      throw hasErrorCode(cause, "LEASE_LOST") ? cause : notHalted(idno, cause);
    });
  }
  return abandoned.map(({ idno }) => `Nothing is queued for ${idno} any more.`);
}

const notHalted = (idno: string, cause: unknown): CuratorError =>
  new CuratorError("NOT_HALTED", {
    message: `The sign-off of ${idno} lapsed, but the catalog may still have a job queued that would put it live. ${explain(cause)}`,
    nextStep: "Cancelling it is tried again every five minutes.",
    transient: isTransient(cause),
    cause,
  });

export const withdrawJob: JobDefinition<string> = {
  async run(job, subject) {
    const done = [...(await withdrawDue(job, subject)), ...(await haltAbandoned(job, subject))];
    return { text: done.join(" ") || "Nothing to withdraw.", failures: 0 };
  },

  // It stays due.
  async giveUp({ tx }, subject, problem) {
    await tx.publication.updateMany({ where: { subject, status: "WITHDRAWING" }, data: { problem } });
  },
};

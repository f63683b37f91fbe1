import { CuratorError, explain, hasErrorCode, isTransient } from "@/lib/base/errors";
import { listed } from "@/lib/base/format";
import type { Job } from "@/lib/features/job";
import type { Publication } from "@/lib/generated/prisma/client";
import { isPredecessors, otherIdnos } from "./predecessor";
import { claimOn } from "./save-attempt";
import { findStudies, removeStudy } from "./studies-in-catalog";
import { saveWithdrawn } from "./withdrawal";

/** Removes whatever people have asked to be withdrawn of a version or a release, and says what went. */
export async function withdrawDue(job: Job, subject: string): Promise<string[]> {
  const where = { subject, destination: job.catalog.destination.id, status: "WITHDRAWING" } as const;
  const done: string[] = [];
  for (;;) {
    const due = await job.db.publication.findFirst({ where });
    if (!due) return done;
    await job.assertLease();
    const left = await removeEveryForm(job, due);
    await job.change((change) => saveWithdrawn(change, due, left));
    done.push(
      left.length === 0
        ? `Withdrew ${due.idno}.`
        : `Withdrew what we sent as ${due.idno}, and left somebody else's ${listed(left)}.`,
    );
  }
}

/** Under its own idno, and under any that the predecessor may have given it. Gives those that hold somebody else's. */
async function removeEveryForm({ db, catalog, step, assertLease }: Job, due: Publication): Promise<string[]> {
  // Permission to overwrite somebody else's study is not permission to delete it.
  const isFirst = (await claimOn(db, { ...due, overwriteBy: null })) !== "ours";
  const others = (await findStudies(catalog, await otherIdnos(db, due))).map(({ idno }) => idno);
  const [twins, left]: [string[], string[]] = (await isPredecessors(db, due.subject)) ? [others, []] : [[], others];

  // One that cannot be removed is no reason to leave another in sight.
  const failures: unknown[] = [];
  for (const idno of [due.idno, ...twins]) {
    const errand = { step, assertLease, isFirst: isFirst && idno === due.idno };
    const withdrawal = await removeStudy(catalog, idno, errand).catch((error: unknown) => void failures.push(error));
    if (withdrawal === "left somebody else's") left.push(idno);
  }
  if (failures.length > 0) throw failures[0];
  return left;
}

/** Publish attempts whose sign-off expired while they ran. */
export async function haltAbandoned(job: Job, subject: string): Promise<string[]> {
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
    message: `The sign-off of ${idno} is no longer valid, but the catalog may still have a queued job that would publish it. ${explain(cause)}`,
    nextStep: "Cancelling it is tried again every five minutes.",
    transient: isTransient(cause),
    cause,
  });

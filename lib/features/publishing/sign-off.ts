import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { defineCommand, manyOf, requiredReason } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import { auditPublication, withIdsOf, type Brief } from "./publication";
import { whyNotSecondPerson } from "./second-person";
import {
  passing,
  requireAsShown,
  requirePublication,
  requireSameFiles,
  shownPublication,
  type ShownBrief,
} from "./shown-publication";
import { startOver } from "./start-over";

const withMonthlyRun = z.boolean().default(false);

function requireSignable(publication: ShownBrief, digest: string, signer: string, secondPerson: boolean): void {
  requireAsShown(publication, digest);
  if (publication.signedBy) return;
  requireSameFiles(publication);
  const approvedBy = publication.revision?.approvedBy ?? null;
  const objection = secondPerson && whyNotSecondPerson(signer, { ...publication, approvedBy });
  if (objection) throw refusal("SECOND_PERSON", objection.message, objection.nextStep);
}

/** One that is signed already stays as it is. */
async function sign(change: Change, publications: Brief[], withMonthlyRun: boolean): Promise<void> {
  const unsigned = publications.filter(({ signedBy }) => !signedBy);
  await change.tx.publication.updateMany({
    where: withIdsOf(unsigned),
    data: { status: "SIGNED_OFF", signedBy: change.by, signedAt: change.now, lapse: null, withMonthlyRun },
  });
  const when = withMonthlyRun ? ", to go with the monthly run" : "";
  for (const publication of unsigned) {
    const { name, classification, digest } = publication;
    const summary = `signed off ${name} as ${classification}, digest ${digest?.slice(0, 12)}${when}`;
    auditPublication(change, publication, { type: "publication.signed-off", summary });
  }
}

export const signOff = defineCommand({
  role: "approver",
  input: shownPublication.extend({ withMonthlyRun }),
  async apply(change, { id, digest, withMonthlyRun }, { secondPerson }) {
    const publication = await requirePublication(change, id);
    requireSignable(publication, digest, change.by, secondPerson);
    await sign(change, [publication], withMonthlyRun);
    return { signedBy: publication.signedBy ?? change.by };
  },
});

export const signOffMany = defineCommand({
  role: "approver",
  input: z.object({ publications: manyOf(shownPublication), withMonthlyRun }),
  async apply(change, { publications, withMonthlyRun }, { secondPerson }) {
    const { passed, result } = await passing(change, publications, (one, digest) =>
      requireSignable(one, digest, change.by, secondPerson),
    );
    await sign(change, passed, withMonthlyRun);
    return result;
  },
});

/** Takes a sign-off back, with the reason for whoever is to correct the draft. */
export const returnPublication = defineCommand({
  role: "approver",
  input: shownPublication.extend({ reason: requiredReason }),
  async apply(change, { id, digest, reason }) {
    const publication = await requirePublication(change, id);
    requireAsShown(publication, digest);
    if (!publication.signedBy)
      throw refusal("NOT_SIGNED", publication.lapse ?? "It is not signed off.", "Reload the page.");
    await startOver(change, publication, `${change.by} returned it: ${reason}`);
  },
});

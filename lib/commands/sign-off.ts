import { z } from "zod";
import type { Change } from "@/lib/db/change";
import { refusal } from "@/lib/errors/curator-error";
import { auditPublication } from "@/lib/publication/publication";
import { startOver } from "@/lib/publication/start-over";
import { whyNotSecondPerson } from "@/lib/rules/second-person";
import { manyOf } from "@/lib/terms/identifiers";
import { defineCommand, requiredReason } from "./command";
import {
  forEachShown,
  requireAsShown,
  requirePublication,
  requireSameFiles,
  shownPublication,
  type FoundPublication,
} from "./shown-publication";

const withMonthlyRun = z.boolean().default(false);

type Terms = { secondPerson: boolean; withMonthlyRun: boolean };

async function sign(change: Change, publication: FoundPublication, digest: string, terms: Terms): Promise<string> {
  const { id, name, revision, classification } = publication;
  requireAsShown(publication, digest);
  if (publication.signedBy) return publication.signedBy;

  requireSameFiles(publication);
  const objection =
    terms.secondPerson && whyNotSecondPerson(change.by, { ...publication, approvedBy: revision?.approvedBy ?? null });
  if (objection) throw refusal("SECOND_PERSON", objection.message, objection.nextStep);

  const { withMonthlyRun } = terms;
  await change.tx.publication.update({
    where: { id },
    data: { status: "SIGNED_OFF", signedBy: change.by, signedAt: change.now, lapse: null, withMonthlyRun },
  });
  const when = withMonthlyRun ? ", to go with the monthly run" : "";
  const summary = `signed off ${name} as ${classification}, digest ${digest.slice(0, 12)}${when}`;
  auditPublication(change, publication, { type: "publication.signed-off", summary });
  return change.by;
}

export const signOff = defineCommand({
  role: "approver",
  input: shownPublication.extend({ withMonthlyRun }),
  apply: async (change, { id, digest, withMonthlyRun }, { secondPerson }) => ({
    signedBy: await sign(change, await requirePublication(change, id), digest, { secondPerson, withMonthlyRun }),
  }),
});

export const signOffMany = defineCommand({
  role: "approver",
  input: z.object({ publications: manyOf(shownPublication), withMonthlyRun }),
  apply: (change, { publications, withMonthlyRun }, { secondPerson }) =>
    forEachShown(change, publications, (one, digest) => sign(change, one, digest, { secondPerson, withMonthlyRun })),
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

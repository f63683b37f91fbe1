import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { defineCommand, manyOf, requiredReason, rowId } from "@/lib/core/command";
import type { Change } from "@/lib/core/db/change";
import type { Destination } from "@/lib/core/settings/destination";
import { auditPublication, type Brief } from "@/lib/features/publishing/publication";
import {
  passing,
  requireAsShown,
  requirePublication,
  shownPublication,
} from "@/lib/features/publishing/shown-publication";
import { MAY_BE_IN_CATALOG } from "@/lib/features/restriction/exposure";
import { assertNotOnHold } from "@/lib/features/restriction/hold";
import { requestPublishing } from "./save-attempt";
import { requestWithdrawal } from "./withdrawal";

function requireSendable(publication: Brief, digest: string, to: Destination): void {
  const { name, status, signedBy, lapse } = publication;
  if (status === "PUBLISHED" && publication.digest === digest) return;
  requireAsShown(publication, digest);
  if (!signedBy || publication.destination !== to.id) {
    const message = `${name} is not signed off for the ${to.name}.${lapse ? ` ${lapse}` : ""}`;
    throw refusal("NOT_SIGNED", message, "Have an approver sign it off first.");
  }
}

async function sendAll(change: Change, publications: Brief[], to: Destination): Promise<void> {
  const unsent = publications.filter(({ status }) => status !== "PUBLISHED");
  if (unsent.length > 0) await assertNotOnHold(change.tx);
  // One that is live is not sent again, but its job checks that the study is still there.
  for (const { subject } of publications) change.request({ job: "publish", subject });
  await requestPublishing(change, unsent, to);
}

async function send(change: Change, publication: Brief, digest: string, to: Destination): Promise<void> {
  requireSendable(publication, digest, to);
  await sendAll(change, [publication], to);
}

/** Sends what is signed, or retries a failed publish attempt. */
export const publish = defineCommand({
  role: "analyst",
  input: shownPublication,
  apply: async (change, { id, digest }, { destination }) =>
    send(change, await requirePublication(change, id), digest, destination),
});

export const publishMany = defineCommand({
  role: "analyst",
  input: z.object({ publications: manyOf(shownPublication) }),
  async apply(change, { publications }, { destination }) {
    const { passed, result } = await passing(change, publications, (one, digest) =>
      requireSendable(one, digest, destination),
    );
    await sendAll(change, passed, destination);
    return result;
  },
});

/** A person's permission to replace somebody else's study of the same idno. It holds for this sign-off only. */
export const overwriteStudy = defineCommand({
  role: "approver",
  input: shownPublication.extend({ reason: requiredReason }),
  async apply(change, { id, digest, reason }, { destination }) {
    const publication = await requirePublication(change, id);
    if (!publication.isTaken)
      throw refusal("NOT_TAKEN", `No other study has been found with the idno of ${publication.name}.`, "Publish it.");
    await send(change, publication, digest, destination);
    await change.tx.publication.update({ where: { id }, data: { overwriteBy: change.by } });
    const summary = `allowed ${publication.name} to overwrite the catalog's own ${publication.idno}`;
    auditPublication(change, publication, { type: "publication.overwrite-allowed", summary, reason });
  },
});

export const withdraw = defineCommand({
  role: "approver",
  input: z.object({ id: rowId, reason: requiredReason }),
  async apply(change, { id, reason }, { destination }) {
    const publication = await requirePublication(change, id);
    if (!(await change.tx.publication.count({ where: { id, ...MAY_BE_IN_CATALOG } })))
      throw refusal(
        "NOT_IN_CATALOG",
        `This publication of ${publication.name} is not in the catalog.`,
        "Reload the page.",
      );
    if (publication.destination !== destination.id) {
      const message = `It was sent to ${publication.destination}, and this server works with the ${destination.name}.`;
      throw refusal("OTHER_DESTINATION", message, "Start the server with that destination to withdraw it.");
    }
    const isUnderWay = publication.status === "WITHDRAWING" && publication.problem === null;
    if (isUnderWay) change.request({ job: "withdraw", subject: publication.subject });
    else await requestWithdrawal(change, publication, change.by, reason);
  },
});

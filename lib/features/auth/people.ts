import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { inTurn, makePlainChange } from "@/lib/core/db/change";
import type { Db, Tx } from "@/lib/core/db/client";
import { roles, type Actor } from "@/lib/core/roles";
import type { Member } from "./entra-claims";

export const personName = z
  .string()
  .trim()
  .regex(/^\P{C}{1,80}$/u, "A name is 1 to 80 characters on one line.");

export const actorSchema = z.object({ name: personName, role: z.enum(roles) });

/** The second-person rule ignores case, so names that differ only in case count as one. */
const folded = (name: string): string => name.toLowerCase().normalize("NFKC");

/** Gives a member of the tenant their name, which is chosen at their first sign-in and never changes. */
export async function signInMember(db: Db, member: Member): Promise<Actor> {
  const { identity, role } = member;
  const { name } = await inTurn(
    db,
    async (tx) =>
      (await tx.person.findUnique({ where: { identity } })) ??
      tx.person.create({ data: { identity, name: await unusedName(tx, member) } }),
  );
  await makePlainChange(db, { name }, async ({ audit }) =>
    audit({ type: "person.signed-in", subject: name, summary: `signed in as ${role}`, details: { identity } }),
  );
  return { name, role };
}

/** "Ana Silva (asilva)". The account distinguishes people with the same name, and no job's name has the brackets. */
async function unusedName(tx: Tx, { displayName, account, identity }: Member): Promise<string> {
  const people = await tx.person.findMany();
  // Those who acted with --as are in the audit trail alone.
  const actors = await tx.auditEvent.groupBy({ by: ["actor"] });
  const taken = new Set([...people.map(({ name }) => name), ...actors.map(({ actor }) => actor)].map(folded));

  const tag = tidied(account.replace(/@.*/s, ""), 20) || identity.slice(-8);
  const shown = tidied(displayName, 48) || tag;
  for (let count = 1; ; count++) {
    const name = `${shown} (${tag}${count > 1 ? `, ${count}` : ""})`;
    if (!taken.has(folded(name))) return name;
  }
}

function tidied(text: string, length: number): string {
  const plain = text.normalize("NFKC").replace(/[\p{C}\s()]+/gu, " ");
  return [...plain.trim()].slice(0, length).join("").trim();
}

/** A name that someone types, for a link or with --as, must not be one that an Entra identity holds. */
export async function requireUnclaimedName(tx: Tx, name: string): Promise<void> {
  const members = await tx.person.findMany({ where: { identity: { not: null } } });
  if (!members.some((member) => folded(member.name) === folded(name))) return;
  throw refusal("NAME_TAKEN", `"${name}" belongs to someone who signed in with Entra ID.`, "Use another name.");
}

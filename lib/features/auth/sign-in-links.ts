import { randomBytes } from "node:crypto";
import { sha256 } from "@/lib/base/digest";
import { makePlainChange } from "@/lib/core/db/change";
import type { Db } from "@/lib/core/db/client";
import { NOBODY_NAMED, type Actor } from "@/lib/core/roles";
import { actorSchema } from "./people";

export const LINK_HOURS = 24;

export async function issueSignInLink(db: Db, { name, role }: Actor, origin: string): Promise<string> {
  const token = randomBytes(32).toString("base64url");
  await makePlainChange(db, { name: NOBODY_NAMED }, async ({ tx, now, audit }) => {
    const expiresAt = new Date(now.getTime() + LINK_HOURS * 3_600_000);
    await tx.signInLink.deleteMany({ where: { expiresAt: { lt: now } } });
    await tx.signInLink.create({ data: { tokenHash: sha256(token), name, role, expiresAt } });
    audit({ type: "person.link-issued", subject: name, summary: `created a sign-in link for ${name} as ${role}` });
  });
  return `${origin}/sign-in?token=${token}`;
}

/** The person that the link was printed for, once; after that, or when it has expired, null. */
export async function redeemSignInLink(db: Db, token: string): Promise<Actor | null> {
  const where = { tokenHash: sha256(token), expiresAt: { gt: new Date() } };
  const link = await db.signInLink.findFirst({ where });
  if (!link) return null;

  const actor = actorSchema.parse(link);
  const { result } = await makePlainChange(db, actor, async ({ tx, audit }) => {
    const { count } = await tx.signInLink.deleteMany({ where });
    if (count === 0) return null;
    await tx.person.createMany({ data: { name: actor.name }, skipDuplicates: true });
    audit({ type: "person.signed-in", subject: actor.name, summary: `signed in as ${actor.role}` });
    return actor;
  });
  return result;
}

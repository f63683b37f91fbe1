import { z } from "zod";
import { roles, type Role } from "@/lib/core/roles";

/** Someone whose identity Entra ID proves. Display names and accounts can change or be reused: never use them as keys. */
export type Member = { identity: string; role: Role; displayName: string; account: string };

export type Admission = { member: Member } | { refused: "other-tenant" | "no-identity" | "no-role" };

const id = z.string().toLowerCase().pipe(z.guid()).nullable().catch(null);

const idToken = z.object({
  tid: id,
  oid: id,
  roles: z.array(z.string().toLowerCase()).catch([]),
  name: z.string().catch(""),
  preferred_username: z.string().catch(""),
});

/** Judges the claims of an ID token whose signature, issuer and audience have been checked. */
export function admitMember(claims: unknown, tenantId: string): Admission {
  const token = idToken.parse(claims);
  if (token.tid !== tenantId) return { refused: "other-tenant" };
  if (token.oid === null) return { refused: "no-identity" };
  const role = roles.findLast((known) => token.roles.includes(known));
  if (!role) return { refused: "no-role" };
  return {
    member: { identity: `${tenantId}/${token.oid}`, role, displayName: token.name, account: token.preferred_username },
  };
}

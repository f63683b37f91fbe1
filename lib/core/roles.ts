import { CuratorError } from "@/lib/base/errors";

/** Each includes the ones before it. */
export const roles = ["viewer", "analyst", "approver", "admin"] as const;
export type Role = (typeof roles)[number];

export type Actor = { name: string; role: Role };

export const hasRole = (actor: Actor, needed: Role): boolean => roles.indexOf(actor.role) >= roles.indexOf(needed);

export function requireRole(actor: Actor, needed: Role): void {
  if (hasRole(actor, needed)) return;
  throw new CuratorError("ROLE_NEEDED", {
    message: `This needs the ${needed} role, and ${actor.name} is signed in as ${actor.role}. Nothing was saved.`,
    nextStep: `Ask a colleague who has that role.`,
  });
}

/** Who acts when a command is given no name. It could be anyone, the signer too. */
export const NOBODY_NAMED = "Command line";

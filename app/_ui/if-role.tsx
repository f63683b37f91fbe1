import type { ReactNode } from "react";
import { hasRole, type Actor, type Role } from "@/lib/core/roles";
import { Note } from "./layout";

/** Shows controls to those who may use them, and tells the others which role they lack. */
export const IfRole = ({
  actor,
  role,
  to,
  children,
}: {
  actor: Actor;
  role: Role;
  to?: string;
  children: ReactNode;
}): ReactNode => (hasRole(actor, role) ? children : to && <Note>{`You need the ${role} role to ${to}.`}</Note>);

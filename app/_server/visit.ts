import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { hrefOf } from "@/app/_ui/href";
import { hasRole, type Actor, type Role } from "@/lib/core/roles";
import { readEntraSettings } from "@/lib/core/settings/sign-in";
import { ADDRESS_HEADER, returnAddress } from "@/lib/features/auth/return-address";
import { actorOfSession } from "@/lib/features/auth/sessions";
import { installation, type Installation } from "./installation";
import { readSessionCookie } from "./session-cookie";

export type Visit = Installation & { actor: Actor };

/** The installation, for someone who is signed in. Pages, routes and actions reach the database only through this. */
export const signedIn = cache(async (): Promise<Visit | null> => {
  const cookie = await readSessionCookie();
  const here = installation();
  const actor = await actorOfSession(here.db, cookie, readEntraSettings(process.env));
  return actor && { ...here, actor };
});

/** For pages: a stranger is sent to sign in and then back, and someone with a lower role is told which is needed. */
export async function visit(role: Role = "viewer"): Promise<Visit> {
  const caller = await signedIn();
  if (!caller) redirect(hrefOf("/sign-in", { callbackUrl: returnAddress((await headers()).get(ADDRESS_HEADER)) }));
  return hasRole(caller.actor, role) ? caller : redirect(hrefOf("/role-needed", { role }));
}

/** For routes. */
export const notSignedIn = (): Response => new Response("Sign in first.\n", { status: 401 });

export type Query = Record<string, string | string[] | undefined>;
export type PageProps<Params = object> = { params: Promise<Params>; searchParams: Promise<Query> };

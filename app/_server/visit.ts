import { getServerSession } from "next-auth";
import { redirect } from "next/navigation";
import { cache } from "react";
import { actorSchema } from "@/lib/auth/sign-in-links";
import type { Actor } from "@/lib/rules/roles";
import { authOptions } from "./auth-options";
import { installation, type Installation } from "./installation";

export type Visit = Installation & { actor: Actor };

/** The installation, for someone who is signed in. Pages, routes and actions reach the database only through this. */
export const signedIn = cache(async (): Promise<Visit | null> => {
  const actor = actorSchema.safeParse((await getServerSession(authOptions()))?.user);
  return actor.success ? { ...installation(), actor: actor.data } : null;
});

/** For pages: a stranger is sent to sign in. */
export const visit = async (): Promise<Visit> => (await signedIn()) ?? redirect("/sign-in");

/** For routes. */
export const notSignedIn = (): Response => new Response("Sign in first.\n", { status: 401 });

export type Query = Record<string, string | string[] | undefined>;
export type PageProps<Params = object> = { params: Promise<Params>; searchParams: Promise<Query> };

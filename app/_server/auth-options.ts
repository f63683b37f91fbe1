import { HttpsProxyAgent } from "https-proxy-agent";
import type { NextAuthOptions } from "next-auth";
import AzureAD from "next-auth/providers/azure-ad";
import Credentials from "next-auth/providers/credentials";
import type { Provider } from "next-auth/providers/index";
import { z } from "zod";
import { hrefOf } from "@/app/_ui/href";
import { proxyFor } from "@/lib/base/proxy";
import type { Db } from "@/lib/core/db/client";
import { readEntraSettings, type EntraSettings } from "@/lib/core/settings/sign-in";
import { admitMember } from "@/lib/features/auth/entra-claims";
import { actorSchema, signInMember } from "@/lib/features/auth/people";
import { beginSession, endSession, sessionHours } from "@/lib/features/auth/sessions";
import { redeemSignInLink } from "@/lib/features/auth/sign-in-links";
import { installation } from "./installation";
import { sessionCookie } from "./session-cookie";

export function authOptions(): NextAuthOptions {
  const { db } = installation();
  const entra = readEntraSettings(process.env);
  return {
    pages: { signIn: "/sign-in", error: "/sign-in" },
    session: { strategy: "jwt", maxAge: sessionHours(entra) * 3600 },
    cookies: { sessionToken: sessionCookie() },
    providers: [entra ? entraProvider(entra) : linkProvider(db)],
    callbacks: {
      signIn({ profile }) {
        const admission = entra && admitMember(profile, entra.tenantId);
        // By way of next-auth's route, which adds the address that the person came for.
        return admission && "refused" in admission ? hrefOf("/api/auth/signin", { error: admission.refused }) : true;
      },
      async jwt({ token, trigger, user, profile }) {
        if (trigger !== "signIn") return token;
        if (!entra) return beginSession(actorSchema.parse(user), null);
        const admission = admitMember(profile, entra.tenantId);
        if ("refused" in admission) throw new Error(`A session was begun despite "${admission.refused}".`);
        return beginSession(await signInMember(db, admission.member), entra);
      },
      // Whether a session is still valid is for `signedIn` to say, so next-auth's own endpoint names nobody.
      session: ({ session }) => ({ expires: session.expires }),
    },
    events: { signOut: ({ token }) => endSession(db, token) },
  };
}

/** next-auth calls Entra ID with Node's `https`, which does not go where `fetch` goes. */
function agentFor(authorityHost: string): HttpsProxyAgent<string> | undefined {
  const proxy = proxyFor(authorityHost, process.env);
  return proxy ? new HttpsProxyAgent(proxy) : undefined;
}

const entraProvider = ({ authorityHost, tenantId, clientId, clientSecret }: EntraSettings): Provider => ({
  ...AzureAD({
    clientId,
    clientSecret,
    wellKnown: `${authorityHost}/${tenantId}/v2.0/.well-known/openid-configuration`,
    authorization: { params: { scope: "openid profile" } },
    checks: ["pkce", "state", "nonce"],
    client: { token_endpoint_auth_method: "client_secret_post" },
    // The default fetches a photo from Microsoft Graph. Who the person is comes from the claims, in the callbacks.
    profile: ({ sub }) => ({ id: sub }),
  }),
  // Not among the options above, which next-auth copies field by field: the agent would lose its methods.
  httpOptions: { timeout: 20_000, agent: agentFor(authorityHost) },
});

const linkProvider = (db: Db): Provider =>
  Credentials({
    id: "link",
    credentials: { token: {} },
    async authorize(credentials) {
      const actor = await redeemSignInLink(db, z.string().max(200).catch("").parse(credentials?.token));
      return actor && { id: actor.name, ...actor };
    },
  });

import type { NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { z } from "zod";
import { redeemSignInLink } from "@/lib/auth/sign-in-links";
import { installation } from "./installation";

const SESSION_HOURS = 12;

export const authOptions = (): NextAuthOptions => ({
  pages: { signIn: "/sign-in", error: "/sign-in" },
  session: { strategy: "jwt", maxAge: SESSION_HOURS * 3600 },
  cookies: {
    // Cookies ignore ports, and two installations on one machine should not sign each other's people out.
    sessionToken: {
      name: `gld-curator-${new URL(process.env.NEXTAUTH_URL ?? "http://127.0.0.1").port}`,
      options: { httpOnly: true, sameSite: "lax", path: "/" },
    },
  },
  providers: [
    Credentials({
      id: "link",
      credentials: { token: {} },
      async authorize(credentials) {
        const token = z.string().max(200).catch("").parse(credentials?.token);
        const actor = await redeemSignInLink(installation().db, token);
        return actor && { id: actor.name, ...actor };
      },
    }),
  ],
  callbacks: {
    jwt: ({ token, user }) => (user && "role" in user ? { ...token, role: user.role } : token),
    session: ({ session, token }) => ({ ...session, user: { name: token.name, role: token.role } }),
  },
});

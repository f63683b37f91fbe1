import type { CookieOption } from "next-auth";
import { decode } from "next-auth/jwt";
import { cookies } from "next/headers";
import { z } from "zod";

/** The launcher sets both, in either mode. */
const variables = z.object({ NEXTAUTH_URL: z.string(), NEXTAUTH_SECRET: z.string() });

export function sessionCookie(): CookieOption {
  const { protocol, port } = new URL(variables.parse(process.env).NEXTAUTH_URL);
  const secure = protocol === "https:";
  return {
    // Cookies ignore ports, and two installations on one machine should not sign each other's people out.
    // The prefix stops a neighbouring host of the same domain from planting one.
    name: `${secure ? "__Host-" : ""}gld-curator${port && `-${port}`}`,
    options: { httpOnly: true, sameSite: "lax", path: "/", secure },
  };
}

/** What this request's cookie holds. Null when there is none, or it was not made with this server's secret. */
export async function readSessionCookie(): Promise<unknown> {
  const token = (await cookies()).get(sessionCookie().name)?.value;
  return decode({ token, secret: variables.parse(process.env).NEXTAUTH_SECRET }).catch(() => null);
}

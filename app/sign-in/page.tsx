import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { signedIn, type PageProps } from "@/app/_server/visit";
import { BarePage } from "@/app/_shell/bare-page";
import { textParam } from "@/lib/core/paging";
import { readEntraSettings } from "@/lib/core/settings/sign-in";
import { returnAddress } from "@/lib/features/auth/return-address";
import { EntraSignIn } from "./entra-sign-in";
import { RedeemLink } from "./redeem-link";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const query = await searchParams;
  const [token, error] = [textParam.parse(query.token), textParam.parse(query.error)];
  const returnTo = returnAddress(query.callbackUrl?.toString());
  if (!token && !error && (await signedIn())) redirect(returnTo);

  const entra = readEntraSettings(process.env);
  return (
    <BarePage>
      <h1 className="text-xl font-semibold">Sign in</h1>
      {entra ? (
        <EntraSignIn returnTo={returnTo} problem={explainRefusal(error, entra.accessContact)} />
      ) : token ? (
        <RedeemLink token={token}>{linkHelp}</RedeemLink>
      ) : (
        linkHelp
      )}
    </BarePage>
  );
}

/** `error` is one of `admitMember`'s refusals, or a code of next-auth's. */
function explainRefusal(error: string, contact: string): string | null {
  switch (error) {
    case "":
      return null;
    case "no-role":
      return `Your account has no role in GLD Curator. Ask ${contact} for one, then sign in again.`;
    case "other-tenant":
      return `That account belongs to another organization. Use your account here, or ask ${contact} for one.`;
    default:
      return `Signing in did not finish. Try again. If it keeps failing, tell ${contact}: the server's log says why.`;
  }
}

const linkHelp = (
  <>
    <p>People sign in with a link that works once. Whoever runs this server prints one with:</p>
    <pre className="rounded-md border bg-wash p-3 font-mono text-sm whitespace-pre-wrap">
      gld-curator login &quot;Your Name&quot; --role analyst
    </pre>
    <p className="text-muted">
      In a checkout, write <code className="identifier">npx gld-curator</code>. Give it the same{" "}
      <code className="identifier">--library</code> or <code className="identifier">--data</code> as the server.
    </p>
  </>
);

import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { signedIn, type PageProps } from "@/app/_server/visit";
import { Brand } from "@/app/_shell/brand";
import { textParam } from "@/lib/views/filters";
import { RedeemLink } from "./redeem-link";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const token = textParam.parse((await searchParams).token);
  if (!token && (await signedIn())) redirect("/inbox");

  const help = (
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
  return (
    <main className="mx-auto mt-[18vh] flex max-w-lg flex-col gap-4 px-6">
      <Brand />
      <h1 className="mt-4 text-xl font-semibold">Sign in</h1>
      {token ? <RedeemLink token={token}>{help}</RedeemLink> : help}
    </main>
  );
}

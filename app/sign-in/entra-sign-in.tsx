"use client";

import { signIn } from "next-auth/react";
import { useState, type ReactNode } from "react";
import { InBrowser } from "@/app/_ui/in-browser";
import { Callout } from "@/app/_ui/status";

export function EntraSignIn({ returnTo, problem }: { returnTo: string; problem: string | null }): ReactNode {
  const [offline, setOffline] = useState(false);
  // Entra ID remembers the last account, so someone who was refused must be offered the choice of another.
  const begin = (): Promise<unknown> =>
    signIn("azure-ad", { callbackUrl: returnTo }, problem ? { prompt: "select_account" } : {}).catch(() =>
      setOffline(true),
    );
  return (
    <>
      {(offline || problem) && (
        <Callout tone="failed" role="alert">
          {offline ? "The server is not answering. Try again." : problem}
        </Callout>
      )}
      <p>Use your work account.</p>
      <InBrowser>
        <button className="button button-primary self-start" onClick={begin}>
          Sign in with Microsoft
        </button>
      </InBrowser>
    </>
  );
}

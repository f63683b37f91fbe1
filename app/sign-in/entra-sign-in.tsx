"use client";

import { useState, type ReactNode } from "react";
import { InBrowser } from "@/app/_ui/in-browser";
import { postToAuth } from "@/app/_ui/post-to-auth";
import { Callout } from "@/app/_ui/status";

export function EntraSignIn({ returnTo, problem }: { returnTo: string; problem: string | null }): ReactNode {
  const [offline, setOffline] = useState(false);
  async function begin(): Promise<void> {
    // Entra ID remembers the last account, so someone who was refused must be offered the choice of another.
    const next = await postToAuth(`signin/azure-ad${problem ? "?prompt=select_account" : ""}`, {
      callbackUrl: returnTo,
    });
    if (next) window.location.assign(next);
    else setOffline(true);
  }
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

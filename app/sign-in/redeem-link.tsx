"use client";

import { signIn } from "next-auth/react";
import { useEffect, useState, type ReactNode } from "react";
import { Callout, Status } from "@/app/_ui/status";

/** Spends the link from the browser, so that a chat program's preview of it spends nothing. */
export function RedeemLink({ token, children }: { token: string; children: ReactNode }): ReactNode {
  const [refused, setRefused] = useState(false);
  useEffect(() => {
    signIn("link", { token, redirect: false }).then(
      (answer) => (answer?.ok ? window.location.replace("/inbox") : setRefused(true)),
      () => setRefused(true),
    );
  }, [token]);

  if (!refused) return <Status tone="running">Signing you in</Status>;
  return (
    <>
      <Callout tone="failed" role="alert">
        This link has already been used, or has expired.
      </Callout>
      {children}
    </>
  );
}

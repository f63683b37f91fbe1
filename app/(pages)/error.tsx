"use client";

import type { ReactNode } from "react";
import { Empty } from "@/app/_ui/empty";

export default function PageError({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <Empty title="This page could not be shown" isPage>
      <p>
        Nothing was changed. If it happens again, the server&apos;s log has it{error.digest && ` as ${error.digest}`}.
      </p>
      <button className="button" onClick={() => window.location.reload()}>
        Reload the page
      </button>
    </Empty>
  );
}

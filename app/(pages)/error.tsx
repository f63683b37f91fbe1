"use client";

import type { ReactNode } from "react";
import { adviceFor } from "@/app/_ui/advice-for";
import { Empty } from "@/app/_ui/empty";

export default function PageError({ error }: { error: unknown }): ReactNode {
  return (
    <Empty title="This page could not be shown" isPage>
      <p>{adviceFor(error)}</p>
      <button className="button" onClick={() => window.location.reload()}>
        Reload the page
      </button>
    </Empty>
  );
}

"use client";

import type { ReactNode } from "react";
import PageError from "@/app/(pages)/error";
import { BarePage } from "@/app/_shell/bare-page";

/** For when the menu itself fails, as it does while the database is away. */
export default function BareError({ error }: { error: unknown }): ReactNode {
  return (
    <BarePage>
      <PageError error={error} />
    </BarePage>
  );
}

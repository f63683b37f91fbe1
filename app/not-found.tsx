import type { Metadata } from "next";
import type { ReactNode } from "react";
import NotFound from "@/app/(pages)/not-found";
import { BarePage } from "@/app/_shell/bare-page";

export const metadata: Metadata = { title: "Not found" };

export default function BareNotFound(): ReactNode {
  return (
    <BarePage>
      <NotFound />
    </BarePage>
  );
}

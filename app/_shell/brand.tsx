import { Layers } from "lucide-react";
import type { ReactNode } from "react";

export const Brand = (): ReactNode => (
  <span className="flex items-center gap-2 font-semibold whitespace-nowrap">
    <span className="grid size-6 place-items-center rounded-md bg-ink text-white">
      <Layers size={14} aria-hidden />
    </span>
    GLD Curator
  </span>
);

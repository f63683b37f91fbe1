import { Layers } from "lucide-react";
import type { ReactNode } from "react";

/** The frame of a page that has no menu. */
export const BarePage = ({ children }: { children: ReactNode }): ReactNode => (
  <main className="mx-auto mt-[18vh] flex max-w-lg flex-col gap-4 px-6">
    <div className="border-b pb-4">
      <Brand />
    </div>
    {children}
  </main>
);

export const Brand = (): ReactNode => (
  <span className="flex items-center gap-2 font-semibold whitespace-nowrap">
    <span className="grid size-6 place-items-center rounded-md bg-ink text-white">
      <Layers size={14} aria-hidden />
    </span>
    GLD Curator
  </span>
);

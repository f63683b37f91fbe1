import type { ReactNode } from "react";
import { Brand } from "./brand";

/** The frame of a page that has no menu. */
export const BarePage = ({ children }: { children: ReactNode }): ReactNode => (
  <main className="mx-auto mt-[18vh] flex max-w-lg flex-col gap-4 px-6">
    <div className="border-b pb-4">
      <Brand />
    </div>
    {children}
  </main>
);

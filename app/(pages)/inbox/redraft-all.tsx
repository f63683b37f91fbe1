"use client";

import type { ReactNode } from "react";
import { CommandDialog } from "@/app/_ui/command-form";
import { Note } from "@/app/_ui/layout";
import { counted } from "@/lib/base/format";

export const RedraftAll = (): ReactNode => (
  <CommandDialog
    opener={{ label: "Redraft all that show too much" }}
    title="Redraft the studies that show too much"
    command="redraftTooOpen"
    input={{}}
    confirm="Prepare the drafts"
    done={({ done }) => `${counted(done.length, "draft is", "drafts are")} being prepared.`}
    onlyOwnItems
    consequences={({ done, skipped }) => (
      <ul tabIndex={0} aria-label="Result" className="flex max-h-72 flex-col gap-1 overflow-y-auto">
        <li>{counted(done.length, "study", "studies")} will be drafted again.</li>
        {skipped.map(({ name, why }) => (
          <li key={name}>
            Skipped <span className="identifier">{name}</span>. {why}
          </li>
        ))}
      </ul>
    )}
  >
    <Note>
      Each study stays as it is until its new draft has been signed off and published. A new release takes the next
      number, so the old one must also be withdrawn.
    </Note>
  </CommandDialog>
);

"use client";

import type { ReactNode } from "react";
import { ChangedRecords } from "@/app/_review/changed-records";
import { CommandDialog } from "@/app/_ui/command-form";
import { Note } from "@/app/_ui/layout";

export function ToggleLinks({ enabled }: { enabled: boolean }): ReactNode {
  const label = `Turn links ${enabled ? "off" : "on"}`;
  return (
    <CommandDialog
      opener={{ label, primary: !enabled }}
      title={label}
      command="setDocumentationLinks"
      input={{ enabled: !enabled }}
      consequences={enabled && ChangedRecords}
      movesNoRows
      confirm={label}
      done={`Documentation links are ${enabled ? "off" : "on"}.`}
    >
      {!enabled && <Note>GitHub is asked now. A draft that gains a link must be signed off again.</Note>}
    </CommandDialog>
  );
}

"use client";

import type { ReactNode } from "react";
import { Callout } from "@/app/_ui/status";
import { counted } from "@/lib/base/format";
import type { RecordSettings } from "@/lib/core/catalog-record/record-settings";
import { useRecordEdits } from "./use-record-edits";

export function UnsavedNote({ saved }: { saved: RecordSettings }): ReactNode {
  const { edits } = useRecordEdits(saved);
  if (edits.length === 0) return null;
  return (
    <Callout tone="attention">You have not yet saved {counted(edits.length, "change")} on the Record tab.</Callout>
  );
}

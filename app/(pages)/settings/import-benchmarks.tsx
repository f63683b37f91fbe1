"use client";

import { useState, useTransition, type ReactNode } from "react";
import { importUploadedBenchmarks } from "@/app/_server/actions";
import type { Answer } from "@/app/_server/answer";
import { FileButton, upload } from "@/app/_ui/file-button";
import { Actions } from "@/app/_ui/layout";
import { Callout } from "@/app/_ui/status";

/** `children` are the buttons that stand beside it. */
export function ImportBenchmarks({ maxBytes, children }: { maxBytes: number; children: ReactNode }): ReactNode {
  const [isReading, startReading] = useTransition();
  const [answer, setAnswer] = useState<Answer<string> | null>(null);

  function read(file: File): void {
    const ifTooLarge = "Split it, or keep only the indicators in use.";
    setAnswer(null);
    startReading(async () => setAnswer(await upload(file, importUploadedBenchmarks, { maxBytes, ifTooLarge })));
  }

  return (
    <>
      <Actions>
        <FileButton accept=".csv,.zip,.txt,.tsv" disabled={isReading} onChoose={read}>
          {isReading ? "Importing…" : "Import a file"}
        </FileButton>
        {children}
      </Actions>
      {answer && (
        <Callout tone={answer.ok ? "done" : "failed"} role="alert">
          {answer.ok ? answer.value : answer.message}
        </Callout>
      )}
    </>
  );
}

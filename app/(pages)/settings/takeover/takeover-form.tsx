"use client";

import { useState, useTransition, type ReactNode } from "react";
import { performCommand, previewCommand, readUploadedExport } from "@/app/_server/actions";
import { dropSecondClick } from "@/app/_ui/drop-second-click";
import { FileButton, upload } from "@/app/_ui/file-button";
import { Actions } from "@/app/_ui/layout";
import { announce } from "@/app/_ui/notices";
import { Callout, Status } from "@/app/_ui/status";
import { reach } from "@/app/_ui/use-answer";
import { counted } from "@/lib/base/format";
import type { PredecessorExport } from "@/lib/features/takeover/predecessor-row";
import type { TakeoverReport } from "@/lib/features/takeover/report";
import { Report } from "./report";

type Previewed = { stage: "previewed"; report: TakeoverReport; from: PredecessorExport; lastEvent: number };
type Step = Previewed | { stage: "saved"; report: TakeoverReport } | { stage: "refused"; message: string };

async function makePreview(file: File, maxBytes: number): Promise<Step> {
  const read = await upload(file, readUploadedExport, {
    maxBytes,
    ifTooLarge: "Export it without its paths and labels.",
  });
  if (!read.ok) return { stage: "refused", message: read.message };
  const preview = await reach(previewCommand("takeOver", read.value));
  if (!preview.ok) return { stage: "refused", message: preview.message };
  return { stage: "previewed", report: preview.value.result, from: read.value, lastEvent: preview.value.lastEvent };
}

async function save({ from, lastEvent }: Previewed): Promise<Step> {
  const answer = await reach(performCommand("takeOver", from, lastEvent));
  if (!answer.ok) return { stage: "refused", message: answer.message };
  announce({ tone: "done", text: `Took over from ${from.fileName}.` });
  return { stage: "saved", report: answer.value };
}

/** The report comes from the command itself, run and taken back. */
export function TakeoverForm({ maxBytes }: { maxBytes: number }): ReactNode {
  const [step, setStep] = useState<Step | null>(null);
  const [isWorking, startWorking] = useTransition();
  const advance = (next: Promise<Step>): void => startWorking(async () => setStep(await next));

  return (
    <div className="flex flex-col gap-4">
      <Actions>
        <FileButton
          accept=".csv,.tsv,.txt,.xlsx"
          disabled={isWorking}
          onChoose={(file) => advance(makePreview(file, maxBytes))}
        >
          Choose the export
        </FileButton>
        {step?.stage === "previewed" && step.report.changes > 0 && (
          <button
            className="button button-primary"
            disabled={isWorking}
            onClickCapture={dropSecondClick}
            onClick={() => advance(save(step))}
          >
            Take over {counted(step.report.changes, "study", "studies")}
          </button>
        )}
        {isWorking && <Status tone="running">Working</Status>}
      </Actions>
      {step?.stage === "refused" && (
        <Callout tone="failed" role="alert">
          {step.message}
        </Callout>
      )}
      {step?.stage === "previewed" && (
        <Callout tone="ready" role="alert">
          Nothing has been saved. This is the report that taking over from {step.from.fileName} will give.
        </Callout>
      )}
      {step?.stage === "saved" && <Callout tone="done">Saved. To see this report again, choose the same file.</Callout>}
      {step && "report" in step && <Report report={step.report} />}
    </div>
  );
}

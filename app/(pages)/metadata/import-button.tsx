import { useTransition, type ReactNode } from "react";
import { readUploadedWorkbook } from "@/app/_server/actions";
import { FileButton } from "@/app/_ui/file-button";
import { reach } from "@/app/_ui/use-answer";
import type { MetadataEdits } from "@/lib/record/metadata-edits";
import { formatBytes } from "@/lib/text/format";

type Props = { maxBytes: number; onRead(edits: MetadataEdits): void; onRefused(message: string): void };

/** The server only reads the file. What it holds becomes pending edits, to be reviewed like any others. */
export function ImportButton({ maxBytes, onRead, onRefused }: Props): ReactNode {
  const [isReading, startReading] = useTransition();

  function read(file: File): void {
    if (file.size > maxBytes)
      return onRefused(
        `${file.name} is larger than ${formatBytes(maxBytes)}. Copy the table into a new workbook, and import that.`,
      );
    const form = new FormData();
    form.set("file", file);
    startReading(async () => {
      const answer = await reach(readUploadedWorkbook(form));
      if (answer.ok) onRead(answer.value);
      else onRefused(answer.message);
    });
  }

  return (
    <FileButton accept=".xlsx,.csv" disabled={isReading} onChoose={read}>
      {isReading ? "Reading…" : "Import"}
    </FileButton>
  );
}

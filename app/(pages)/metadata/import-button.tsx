import { useTransition, type ReactNode } from "react";
import { readUploadedWorkbook } from "@/app/_server/actions";
import { FileButton, upload } from "@/app/_ui/file-button";
import type { Import } from "@/lib/features/metadata/import-edits";

type Props = { maxBytes: number; onRead(read: Import): void; onRefused(message: string): void };

/** The server only reads the file. What it holds becomes pending edits, to be reviewed like any others. */
export function ImportButton({ maxBytes, onRead, onRefused }: Props): ReactNode {
  const [isReading, startReading] = useTransition();

  function read(file: File): void {
    const ifTooLarge = "Copy the table into a new workbook, and import that.";
    startReading(async () => {
      const answer = await upload(file, readUploadedWorkbook, { maxBytes, ifTooLarge });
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

import { useRef, useTransition, type ReactNode } from "react";
import { readUploadedWorkbook } from "@/app/_server/actions";
import { reach } from "@/app/_ui/use-answer";
import type { MetadataEdits } from "@/lib/record/metadata-edits";
import { formatBytes } from "@/lib/text/format";

type Props = { maxBytes: number; onRead(edits: MetadataEdits): void; onRefused(message: string): void };

/** The server only reads the file. What it holds becomes pending edits, to be reviewed like any others. */
export function ImportButton({ maxBytes, onRead, onRefused }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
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
    <>
      <button className="button" disabled={isReading} onClick={() => input.current?.click()}>
        {isReading ? "Reading…" : "Import"}
      </button>
      <input
        ref={input}
        hidden
        type="file"
        accept=".xlsx,.csv"
        onChange={({ target }) => {
          if (target.files?.[0]) read(target.files[0]);
          // So that the same file, corrected, can be chosen again.
          target.value = "";
        }}
      />
    </>
  );
}

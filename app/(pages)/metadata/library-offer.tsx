import type { ReactNode } from "react";
import { Callout } from "@/app/_ui/status";
import type { LibraryWorkbook } from "@/lib/features/metadata/describe-sheet";
import type { Import } from "@/lib/features/metadata/import-edits";

/** Offers the workbook at the library's root, while it holds anything new. */
export function LibraryOffer({
  workbook: { path, problem, offer },
  onImport,
}: {
  workbook: LibraryWorkbook;
  onImport(offer: Import): void;
}): ReactNode {
  if (problem) return <Callout tone="attention">The library&apos;s workbook cannot be imported. {problem}</Callout>;
  if (!offer) return null;
  return (
    <Callout tone="neutral">
      <span className="flex flex-wrap items-center gap-x-3">
        The library has {path}, and it differs from what is saved here.
        <button className="button button-small" onClick={() => onImport(offer)}>
          Review the differences
        </button>
      </span>
    </Callout>
  );
}

import type { ReactNode } from "react";
import { Dialog } from "@/app/_ui/dialog";
import { Note } from "@/app/_ui/layout";
import { announce } from "@/app/_ui/notices";
import { Status } from "@/app/_ui/status";
import { counted } from "@/lib/base/format";
import { Tool } from "./grid-tools";
import { ReviewForm } from "./review-form";
import type { Grid } from "./use-grid";
import type { PendingEdits } from "./use-pending-edits";
import { countEdits, isTroubled, NO_EDITS, type WorkingSheet } from "./working-sheet";

type Props = {
  sheet: WorkingSheet;
  grid: Grid;
  pending: PendingEdits;
  isReviewing: boolean;
  onReviewingChange(isReviewing: boolean): void;
};

export function PendingBar({ sheet, grid, pending, isReviewing, onReviewingChange }: Props): ReactNode {
  const count = countEdits(sheet.edits);
  if (count === 0) return null;
  const troubled = sheet.edits.cells.map(sheet.cellAt).filter(isTroubled).length;

  function discard(): void {
    pending.change(NO_EDITS);
    announce({ tone: "done", text: "The changes are discarded. Undo brings them back." });
  }

  return (
    <section
      aria-label="Pending changes"
      className="flex shrink-0 flex-wrap items-center gap-3 border-t bg-wash px-6 py-2"
    >
      <Dialog
        opener={{ label: `Review and save ${counted(count, "change")}`, primary: true, shortcut: "Ctrl S" }}
        title="Review the changes"
        live
        open={isReviewing}
        onOpenChange={onReviewingChange}
      >
        <ReviewForm sheet={sheet} onChange={pending.change} onSaved={pending.finish} />
      </Dialog>
      <Tool grid={grid} act={discard}>
        Discard
      </Tool>
      {troubled > 0 && <Status tone="failed">{counted(troubled, "cell needs", "cells need")} attention</Status>}
      <Note>
        {pending.isStored
          ? "Your changes are kept in this browser until you save."
          : "Your changes are too large for this browser to keep, so save before you leave."}
      </Note>
    </section>
  );
}

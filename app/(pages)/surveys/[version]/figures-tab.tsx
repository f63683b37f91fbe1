import type { ReactNode } from "react";
import { ComparedWith } from "@/app/_review/changes";
import { NoProfile } from "@/app/_review/checks";
import { Earlier, LeftOut } from "@/app/_review/figure-lines";
import type { ReviewProps } from "@/app/_review/review-props";
import { Note } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { figureColumns, figureNotes, figureTable } from "@/lib/features/quality/figure-table";
import { compareVersion } from "@/lib/features/review/compare-versions";

const columns = ["Figure", ...figureColumns.map((title) => ({ title, number: true }))];

const notAvailable = <span className="text-xs text-muted">not available</span>;

export async function FiguresTab({ db, review, actor }: ReviewProps): Promise<ReactNode> {
  const { profile } = review;
  if (!profile) return <NoProfile review={review} actor={actor} />;
  const comparison = await compareVersion(db, review);
  const [table, before] = [figureTable(profile), comparison && figureTable(comparison.before)];
  const word = comparison?.isEarlier ? "was" : "the other:";

  return (
    <div className="flex max-w-6xl flex-col gap-3">
      {comparison && <ComparedWith comparison={comparison} />}
      <PlainTable
        label="Figures by group"
        columns={columns}
        rows={table.map(({ title, cells }, row) => [
          title,
          ...cells.map((cell, column) => (
            <>
              {cell.text ?? notAvailable}
              <LeftOut cell={cell} />
              <Earlier cell={cell} before={before?.[row]?.cells[column]} word={word} />
            </>
          )),
        ])}
      />
      <div>
        {figureNotes(profile).map((note) => (
          <Note key={note}>{note}</Note>
        ))}
      </div>
      <details className="text-sm">
        <summary className="min-h-6">Sample sizes</summary>
        <PlainTable
          label="Sample sizes by group"
          columns={columns}
          rows={table.map(({ title, cells }) => [title, ...cells.map(({ sampleSize }) => sampleSize ?? notAvailable)])}
        />
      </details>
    </div>
  );
}

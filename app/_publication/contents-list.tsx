import type { ReactNode } from "react";
import { groupBy } from "@/lib/base/collections";
import type { DraftContents } from "@/lib/features/publishing/drafts/draft-contents";

/** Each file and who can get it, and the variables that no dictionary says are harmless. */
export function ContentsList({ contents: { files, unknownVariables } }: { contents: DraftContents }): ReactNode {
  const groups = [...groupBy(files, ({ audience }) => audience).values()].map((group): [string, string[]] => [
    `${group[0].isOpen ? "Open to" : "Only for"} ${group[0].audience}`,
    group.map(({ path, fileName }) => path ?? fileName),
  ]);
  if (unknownVariables.length > 0) groups.unshift(["Variables outside the dictionary, with values", unknownVariables]);
  return groups.map(([title, names]) => (
    <p key={title} className="wrap-anywhere">
      <span className="font-semibold">{title}:</span> {names.join(", ")}
    </p>
  ));
}

import type { ReactNode } from "react";
import { groupBy } from "@/lib/base/collections";
import type { DraftContents } from "@/lib/features/publishing/drafts/draft-contents";

export const describeAccess = ({ isOpen, audience }: { isOpen: boolean; audience: string }): string =>
  `${isOpen ? "Open to" : "Only for"} ${audience}`;

/** Each file and who can get it, and the variables that no dictionary says are harmless. */
export function ContentsList({ contents: { files, unknownVariables } }: { contents: DraftContents }): ReactNode {
  const groups = [...groupBy(files, ({ audience }) => audience).values()].map((group): [string, string[]] => [
    describeAccess(group[0]),
    group.map(({ path, fileName }) => path ?? fileName),
  ]);
  if (unknownVariables.length > 0) groups.unshift(["Variables outside the dictionary, with values", unknownVariables]);
  return groups.map(([title, names]) => (
    <div key={title} className="wrap-anywhere">
      <p className="font-semibold">{title}:</p>
      <ul className="list-disc pl-5">
        {names.map((name) => (
          <li key={name}>{name}</li>
        ))}
      </ul>
    </div>
  ));
}

import type { ReactNode } from "react";
import { Section } from "@/app/_ui/layout";
import type { Passage } from "@/lib/features/discovery/evidence/wording";

const REMOVED = "rounded-xs bg-failed-tint px-0.5";
const ADDED = "rounded-xs bg-attention-tint px-0.5 font-semibold";

const CONTEXT_LINES = 3;

/** Otherwise a sentence added to a long README would be out of sight. */
function shortened(unchanged: string): string {
  const lines = unchanged.split("\n");
  const hidden = lines.length - 2 * CONTEXT_LINES;
  if (hidden <= CONTEXT_LINES) return unchanged;
  return lines.toSpliced(CONTEXT_LINES, hidden, `[${hidden} unchanged lines]`).join("\n");
}

/** How the READMEs differ from those that a person approved. */
export function WordingChange({ passages }: { passages: Passage[] }): ReactNode {
  if (passages.length === 0) return null;
  const legend = (
    <span className="flex gap-3 text-xs text-ink">
      <del className={REMOVED}>Removed</del>
      <ins className={ADDED}>Added</ins>
    </span>
  );
  return (
    <Section title="README changes since the approval" aside={legend}>
      <pre
        tabIndex={0}
        className="max-h-72 overflow-y-auto rounded-md border bg-wash p-3 font-mono text-sm whitespace-pre-wrap wrap-anywhere"
      >
        {passages.map(({ text, change }, index) => {
          if (!change) return shortened(text);
          const Mark = change === "added" ? "ins" : "del";
          return (
            <Mark key={index} className={change === "added" ? ADDED : REMOVED}>
              {text}
            </Mark>
          );
        })}
      </pre>
    </Section>
  );
}

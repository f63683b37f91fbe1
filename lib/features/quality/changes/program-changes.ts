import { diffArrays } from "diff";

export type Line = { number: number; text: string };

/** One line of each program, side by side. A side is null where that program has no such line. */
export type LinePair = { before: Line | null; after: Line | null; isChanged: boolean };

export type ProgramChanges = {
  /** Both programs in full. */
  lines: LinePair[];
  /** The runs of changed lines, each with a few lines around it. */
  passages: LinePair[][];
  added: number;
  removed: number;
  /** They differ too much to be aligned, so all between their common start and end counts as changed. */
  isRough: boolean;
};

const CONTEXT = 2;
/** The work grows with the square of this, and a page does it. */
const MAX_EDITS = 1_500;

/** Line endings, and spaces at the end of a line or of the file, are no change. */
const linesOf = (text: string): string[] =>
  text.trim() === ""
    ? []
    : text
        .trimEnd()
        .split(/\r\n|\r|\n/)
        .map((line) => line.trimEnd());

export function comparePrograms(beforeText: string, afterText: string): ProgramChanges {
  const [before, after] = [linesOf(beforeText), linesOf(afterText)];
  const exact = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  const lines: LinePair[] = [];
  const next = { before: 0, after: 0 };
  const take = (side: "before" | "after"): Line => ({
    text: { before, after }[side][next[side]++]!,
    number: next[side],
  });

  const pending = { removed: 0, added: 0 };
  function flush(): void {
    for (let i = 0; i < Math.max(pending.removed, pending.added); i++) {
      const [was, now] = [i < pending.removed ? take("before") : null, i < pending.added ? take("after") : null];
      lines.push({ before: was, after: now, isChanged: true });
    }
    pending.removed = pending.added = 0;
  }
  for (const { added, removed, count } of exact ?? roughly(before, after)) {
    if (added || removed) {
      pending[added ? "added" : "removed"] += count;
      continue;
    }
    flush();
    for (let i = 0; i < count; i++) lines.push({ before: take("before"), after: take("after"), isChanged: false });
  }
  flush();

  const changed = (side: "before" | "after"): number => lines.filter((pair) => pair.isChanged && pair[side]).length;
  return { lines, passages: passagesOf(lines), added: changed("after"), removed: changed("before"), isRough: !exact };
}

function roughly(before: string[], after: string[]): { added?: boolean; removed?: boolean; count: number }[] {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return [
    { count: start },
    { removed: true, count: before.length - start - end },
    { added: true, count: after.length - start - end },
    { count: end },
  ];
}

function passagesOf(lines: LinePair[]): LinePair[][] {
  const passages: LinePair[][] = [];
  let wasNear = false;
  for (const [i, pair] of lines.entries()) {
    const isNear = lines.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1).some(({ isChanged }) => isChanged);
    if (isNear && wasNear) passages.at(-1)?.push(pair);
    else if (isNear) passages.push([pair]);
    wasNear = isNear;
  }
  return passages;
}

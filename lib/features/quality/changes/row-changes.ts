import { counted, formatNumber, listed } from "@/lib/base/format";
import { MIN_PEOPLE } from "@/lib/core/surveys/enough-people";
import type { Change, Move } from "./change";
import type { Code, Matched, Obstacle, RowComparison, VariableComparison } from "@/lib/core/surveys/row-comparison";
import { apart, percent } from "./wording";

// What reading the rows found, in words.

export type Finding = Omit<Change, "subject" | "variable">;

export const MINOR = 0.01;
/** Any edit of an answer ranks above a reworded label. */
const LEAST_EDIT = 0.12;
const MOVES_IN_WORDS = 3;

const OBSTACLES: Record<Obstacle, string> = {
  "no-pid": "A file has no pid",
  "not-unique": "In one file or both, pid is missing or repeated in some rows",
  "none-in-common": "The two files have no pid in common",
  "too-many": "The files have too many different pids to hold",
  "other-survey": "These are different surveys",
};

export function methodOf(rows: RowComparison | null): string {
  if (!rows) return "Only totals were compared. They can stay the same while people's values change.";
  const { people } = rows;
  if ("obstacle" in people)
    return `${OBSTACLES[people.obstacle]}, so people could not be matched. Each variable's values were compared as a whole, which cannot show who changed.`;
  return `Every value was compared for the ${some(people, people.stayed)} in both files, matched by ${listed(people.by)}.`;
}

/** In a panel, a row is one visit to a person. */
const some = ({ by }: Matched, count: number): string =>
  by.length > 1 ? counted(count, "interview") : counted(count, "person", "people");

/** The changes that are not one variable's. */
export function peopleChanges({ people }: RowComparison): Change[] {
  const about = { variable: null, before: "", after: "" };
  if ("obstacle" in people) {
    const detail = "Values have moved between rows, in several variables. Without a usable pid they cannot be named.";
    return people.isShuffled ? [{ ...about, kind: "values", subject: "Rows", detail, size: 0.5 }] : [];
  }
  const { came, left, stayed, by } = people;
  if (came + left === 0) return [];
  return [
    {
      ...about,
      kind: "people",
      subject: by.length > 1 ? "Interviews" : "People",
      before: formatNumber(stayed + left),
      after: formatNumber(stayed + came),
      detail: `${some(people, came)} came, and ${formatNumber(left)} left.`,
      // Harmonizing a survey again should not change who is in it, so even one person is worth a look.
      size: 0.2 + (5 * (came + left)) / (came + left + stayed),
    },
  ];
}

/** `rows` is the length of the later file. */
export function valuesChange(found: VariableComparison, { people }: RowComparison, rows: number): Finding | null {
  const { values, changed, rounded, moves } = found;
  const finding = { kind: "values", before: "", after: "" } as const;
  if (values === "moved")
    return { ...finding, detail: "It has the same values as before, but some are in other rows.", size: LEAST_EDIT };
  if (values !== "changed") return null;
  if ("obstacle" in people) {
    const detail = `At least ${counted(changed, "row has", "rows have")} another value.`;
    return { ...finding, detail, size: LEAST_EDIT + changed / Math.max(rows, changed) / 2 };
  }

  const share = changed / people.stayed;
  const sentences = [
    ...(moves[0]?.count === changed ? [] : [`${some(people, changed)} changed (${apart(0, share, percent)?.after}).`]),
    ...moves.slice(0, MOVES_IN_WORDS).map((move) => `${some(people, move.count)} went ${fromTo(move)}.`),
    ...(moves.length > 0 ? [] : withoutValues(found, people)),
  ];
  return {
    ...finding,
    detail: sentences.join(" "),
    ...(moves.length > 0 && { moves: tableOf(found) }),
    size: rounded === changed ? MINOR : LEAST_EDIT + share,
  };
}

const withoutValues = ({ emptied, filled, rounded }: VariableComparison, people: Matched): string[] => [
  ...(emptied > 0 ? [`It is now missing for ${some(people, emptied)}.`] : []),
  ...(filled > 0 ? [`It is no longer missing for ${some(people, filled)}.`] : []),
  ...(rounded > 0 ? [`For ${some(people, rounded)}, only the digits that a float cannot hold differ.`] : []),
];

const inFull = ({ value, label }: Code): string => (label ? `${value} (${label})` : (value ?? "missing"));

function fromTo({ from, to }: VariableComparison["moves"][number]): string {
  const name = (code: Code): string => (from.label !== to.label && code.label) || inFull(code);
  return `from ${name(from)} to ${name(to)}`;
}

export const SMALL_CELLS = `Changes that fewer than ${MIN_PEOPLE} people share are pooled, as are those of rare values.`;

function tableOf({ moves, changed }: VariableComparison): Move[] {
  const table = moves.map(({ from, to, count }) => ({ from: inFull(from), to: inFull(to), count }));
  const pooled = moves.reduce((rest, { count }) => rest - count, changed);
  return pooled > 0 ? [...table, { from: "all others", to: "pooled", count: pooled }] : table;
}

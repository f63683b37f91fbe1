export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const count = (value) => Math.round(value).toLocaleString("en-US");

/** As Markdown, with every column but the first to the right. */
export function printTable(titles, rows) {
  const lines = [titles, titles.map((_, index) => (index === 0 ? "---" : "--:")), ...rows];
  console.log(`\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

export const atLeast = (value, limit, unit = "×") => ({ value, unit, limit: `≥ ${limit}`, holds: value >= limit });
export const atMost = (value, limit, unit = "×") => ({ value, unit, limit: `≤ ${limit}`, holds: value <= limit });

/** A figure as a table shows it. One that misses its limit fails the benchmark. */
export function judged({ value, unit, holds }) {
  if (!holds) process.exitCode = 1;
  return `${Number(value.toPrecision(3))}${unit}${holds ? "" : " MISSED"}`;
}

export const printFigures = (figures) =>
  printTable(
    ["Measure", "Result", "Must reach"],
    Object.entries(figures).map(([name, figure]) => [name, judged(figure), figure.limit + figure.unit]),
  );

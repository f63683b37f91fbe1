const REPEAT_AFTER_MS = 5_000;

let last = { topic: "", at: 0, onScreen: false };

function clearProgress(): void {
  if (last.onScreen) process.stderr.write("\r\x1b[K");
  last.onScreen = false;
}

/** Names and notes come from files, and must not be able to steer the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");

/** A result, on standard output. */
export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  clearProgress();
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function printTable(header: string[], rows: string[][]): void {
  const widths = header.map((title, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), title.length),
  );
  const line = (cells: string[]): string =>
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  print([header, ...rows].map(line).join("\n"));
}

/** A message, on standard error. */
export function tell(text: string): void {
  clearProgress();
  process.stderr.write(`${printable(text)}\n`);
}

/** One line that rewrites itself on a terminal. In a log, a line for each topic and then one every few seconds. */
export function showProgress(topic: string, detail = ""): void {
  const text = printable(`${topic}${detail && ` ${detail}`}`);
  if (process.stderr.isTTY) {
    process.stderr.write(`\r\x1b[K${text.slice(0, process.stderr.columns - 1)}`);
    last.onScreen = true;
  } else if (topic !== last.topic || Date.now() - last.at > REPEAT_AFTER_MS) {
    process.stderr.write(`${text}\n`);
    last = { topic, at: Date.now(), onScreen: false };
  }
}

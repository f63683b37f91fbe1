import { formatDuration } from "@/lib/base/format";

const TICK_MS = 1_000;
const LOG_EVERY_MS = 5_000;
const ERASE_LINE = "\r\x1b[K";

type Progress = { topic: string; detail: string; since: number; loggedAt: number; ticker: NodeJS.Timeout };

let progress: Progress | null = null;

function endProgress(): void {
  if (!progress) return;
  clearInterval(progress.ticker);
  if (process.stderr.isTTY) process.stderr.write(ERASE_LINE);
  progress = null;
}

process.on("exit", endProgress);

/** Names and notes come from files, and must not be able to control the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");

/** A result, on standard output. */
export const print = (text: string): void => printExactly(`${printable(text)}\n`);

/** A result that a program will read, byte for byte. */
export function printExactly(text: string): void {
  endProgress();
  process.stdout.write(text);
}

/** JSON escapes only the lower control characters, and a terminal obeys the upper ones too. */
export function printJson(value: unknown): void {
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  printExactly(`${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, escaped)}\n`);
}

export function printTable(header: string[], rows: string[][]): void {
  const widths = header.map((title, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), title.length),
  );
  const line = (cells: string[]): string =>
    cells
      .map((cell, column) => cell.replace(/\s/g, " ").padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  print([header, ...rows].map(line).join("\n"));
}

/** A message, on standard error. */
export function tell(text: string): void {
  endProgress();
  process.stderr.write(`${printable(text)}\n`);
}

/**
 * One line that rewrites itself on a terminal. In a log, a line for each topic and then one every few seconds.
 * Its clock goes on until the next topic, result or message, so a step that has nothing to count still shows activity.
 */
export function showProgress(topic: string, detail = ""): void {
  if (progress?.topic !== topic) {
    endProgress();
    progress = { topic, detail, since: Date.now(), loggedAt: 0, ticker: setInterval(drawProgress, TICK_MS).unref() };
  }
  progress.detail = detail;
  drawProgress();
}

function drawProgress(): void {
  if (!progress) return;
  const { topic, detail, since, loggedAt } = progress;
  const now = Date.now();
  const clock = now - since < TICK_MS ? "" : `(${formatDuration(now - since)})`;
  const text = printable([topic, detail, clock].filter(Boolean).join(" ").replace(/\s+/g, " "));

  // A line that wrapped could not be erased. A terminal that does not know its width says 0.
  if (process.stderr.isTTY) process.stderr.write(ERASE_LINE + text.slice(0, (process.stderr.columns || 80) - 1));
  else if (now - loggedAt >= LOG_EVERY_MS) {
    process.stderr.write(`${text}\n`);
    progress.loggedAt = now;
  }
}

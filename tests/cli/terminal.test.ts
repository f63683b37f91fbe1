import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { printJson, showProgress, tell } from "@/cli/terminal";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Collects what is written to both streams, with standard error being a terminal of that width or else a file. */
function watch(columns?: number) {
  const before = { isTTY: process.stderr.isTTY, columns: process.stderr.columns };
  Object.assign(process.stderr, { isTTY: columns !== undefined, columns });
  onTestFinished(() => void Object.assign(process.stderr, before));
  const written = [];
  for (const stream of [process.stdout, process.stderr])
    vi.spyOn(stream, "write").mockImplementation((text) => written.push(text) > 0);
  return written;
}

test("in a log, progress is a line for each topic and one every few seconds, until the next message", () => {
  const written = watch();
  for (let done = 1; done <= 1000; done++) showProgress("Ingest", `${done} of 1000`);
  vi.advanceTimersByTime(6_000);
  showProgress("Saving");
  vi.advanceTimersByTime(5_000);
  tell("Done.");
  vi.advanceTimersByTime(60_000);

  expect(written).toEqual([
    "Ingest 1 of 1000\n",
    "Ingest 1000 of 1000 (5.0 s)\n",
    "Saving\n",
    "Saving (5.0 s)\n",
    "Done.\n",
  ]);
});

test("on a terminal, progress is one line that fits, and a result erases it", () => {
  const written = watch(20);
  showProgress("Copy", "a\nname\x1b[2J that is too long");
  printJson([]);

  expect(written).toEqual(["\r\x1b[KCopy a name\uFFFD[2J tha", "\r\x1b[K", "[]\n"]);
});

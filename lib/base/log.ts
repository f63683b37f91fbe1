import { format } from "node:util";
import pino, { type Level } from "pino";
import { redact } from "./redact";

const MAX_CAUSES = 5;

/** An error's other properties are left out, since they can hold a request's headers or a row. */
function describeError(error: unknown, depth = 0): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, message, stack, cause } = error;
  const causes: unknown[] = error instanceof AggregateError ? error.errors : cause === undefined ? [] : [cause];
  return {
    type: name,
    code: "code" in error ? String(error.code) : undefined,
    message,
    stack,
    causes: causes.length > 0 && depth < MAX_CAUSES ? causes.map((one) => describeError(one, depth + 1)) : undefined,
  };
}

const redactLine = (line: string): string =>
  `${JSON.stringify(JSON.parse(line), (_, value: unknown) => (typeof value === "string" ? redact(value) : value))}\n`;

/** JSON lines on standard error. A command's output is for a person, so it logs only what nobody foresaw. */
export const log = pino(
  {
    level: "error",
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: (error: unknown) => describeError(error) },
    hooks: { streamWrite: redactLine },
  },
  process.stderr,
);

/** For a process that serves. What its libraries print, and whatever ends it, goes through the log as well. */
export function startLogging(name: "web" | "worker", level?: Level): void {
  // The log may be a file on a full disk, and losing a line is better than stopping.
  process.stderr.on("error", () => {});
  log.setBindings({ name });
  log.level = level ?? "info";

  const levels = { error: "error", warn: "warn", info: "info", log: "info", debug: "debug" } as const;
  for (const method of Object.keys(levels) as (keyof typeof levels)[]) {
    console[method] = (...parts: unknown[]) => {
      const err = parts.find((part) => part instanceof Error);
      const words = parts.map((part) => (part instanceof Error ? part.message : part));
      log[levels[method]]({ err }, format(...words));
    };
  }
  // Next.js prints these itself, and goes on serving.
  if (name === "web") return;
  process.on("uncaughtException", (err) => {
    log.fatal({ err }, "The process stopped");
    process.exit(1);
  });
}

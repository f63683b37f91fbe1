import { CuratorError, type Explanation } from "./errors";

export type TaskList = Record<string, (input: never) => Promise<unknown>>;
export type Request = { name: string; input: unknown };
export type Outcome =
  { result: unknown } | { refusal: Explanation & { code: string } } | { error: Error; code: unknown };

/** A worker thread's side. A thrown error would arrive without its class and its code, so it is returned with them. */
export function serveTasks(tasks: TaskList): (request: Request) => Promise<Outcome> {
  return async ({ name, input }) => {
    try {
      return { result: await tasks[name]?.(input as never) };
    } catch (error) {
      if (!(error instanceof Error && "code" in error)) throw error;
      if (!(error instanceof CuratorError)) return { error, code: error.code };
      const { code, message, nextStep, transient } = error;
      return { refusal: { code, message, nextStep, transient } };
    }
  };
}

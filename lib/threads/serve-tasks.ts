import { CuratorError, type Explanation } from "@/lib/errors/curator-error";

export type TaskList = Record<string, (input: never) => Promise<unknown>>;
export type Request = { name: string; input: unknown };
export type Outcome = { result: unknown } | { refusal: Explanation & { code: string } };

/** A worker thread's side. A thrown error would arrive without its class and fields, so a refusal is returned. */
export function serveTasks(tasks: TaskList): (request: Request) => Promise<Outcome> {
  return async ({ name, input }) => {
    try {
      return { result: await tasks[name]?.(input as never) };
    } catch (error) {
      if (!(error instanceof CuratorError)) throw error;
      const { code, message, nextStep, transient } = error;
      return { refusal: { code, message, nextStep, transient } };
    }
  };
}

import { CuratorError } from "@/lib/errors/curator-error";
import { tasks } from "./tasks";
import type { Outcome, Request } from "./threads";

/** The entry of a worker thread. A thrown error would arrive without its class and fields, so a refusal is returned. */
export default async function run({ name, input }: Request): Promise<Outcome> {
  try {
    return { result: await tasks[name](input as never) };
  } catch (error) {
    if (!(error instanceof CuratorError)) throw error;
    const { code, message, nextStep, transient } = error;
    return { refusal: { code, message, nextStep, transient } };
  }
}

import { CuratorError } from "@/lib/base/errors";
import { replyText } from "@/lib/base/read-reply";

/** Replies of 45 seconds have been seen. */
const DEADLINE_MS = 120_000;
export const FIRST_YEAR = 1960;

export const badReply = (message: string): CuratorError =>
  new CuratorError("BENCHMARKS_REFUSED", {
    message,
    nextStep: "What was stored is kept. Fetch again later, or import the figures as a CSV file.",
  });

const unreachable = (message: string, cause?: unknown): CuratorError =>
  new CuratorError("BENCHMARKS_UNREACHABLE", {
    message,
    nextStep: "What was stored is kept. Fetch again later. If it keeps failing, check that this server may call it.",
    transient: true,
    cause,
  });

/** The body of one anonymous call. `what` names the series that it asks for. */
export async function ask(service: string, what: string, url: string): Promise<string> {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  try {
    const response = await fetch(url, { headers: { "User-Agent": "gld-curator" }, signal });
    if (response.status === 200) return await replyText(response);
    await response.body?.cancel();
    const message = `${service} answered ${response.status} when asked for ${what}.`;
    throw response.status >= 500 || response.status === 429 ? unreachable(message) : badReply(message);
  } catch (cause) {
    if (cause instanceof CuratorError) throw cause;
    const trouble = signal.aborted
      ? `did not answer within ${DEADLINE_MS / 1000} seconds`
      : "could not be reached, or its reply was interrupted";
    throw unreachable(`${service} ${trouble}.`, cause);
  }
}

import { CuratorError } from "@/lib/base/errors";
import { messageOf, type Card } from "./card";

const DEADLINE_MS = 30_000;

/** Errors name only the webhook's host, since the rest of its address lets anyone post. */
export async function postCard(webhook: string, card: Card): Promise<void> {
  const { host } = new URL(webhook);
  const response = await fetch(webhook, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: messageOf(card),
    redirect: "manual",
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch((cause: unknown) => {
    throw new CuratorError("TEAMS_UNREACHABLE", {
      message: `The Teams webhook at ${host} did not answer.`,
      nextStep: "If this continues, check GLD_TEAMS_WEBHOOK, and that the network lets this machine reach it.",
      transient: true,
      cause,
    });
  });
  await response.body?.cancel();
  if (response.ok) return;

  const { status } = response;
  const transient = status === 429 || status >= 500;
  throw new CuratorError("TEAMS_REFUSED", {
    message: `The Teams webhook at ${host} answered ${status}.`,
    nextStep: transient ? "Try again later." : remedyFor(status),
    transient,
  });
}

const remedyFor = (status: number): string =>
  status === 401 || status === 403
    ? "Copy the workflow's whole address into GLD_TEAMS_WEBHOOK, with its sig, and let anyone trigger the workflow."
    : "Check in Teams that the workflow still exists and is turned on, and that GLD_TEAMS_WEBHOOK is its address.";

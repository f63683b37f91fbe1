import { useEffect, useEffectEvent, useState } from "react";
import type { Answer } from "@/app/_server/answer";

/** Actions run one at a time, so a key that changes with each keystroke should not queue one for each. */
const DELAY_MS = 120;
const RETRY_MS = 2_000;

/** A server action that cannot reach the server throws. People get the same kind of answer either way. */
export const reach = <Value>(
  call: Promise<Answer<Value>>,
  message = "The server did not answer, so this may not have been saved. Try again, or reload the page to see.",
): Promise<Answer<Value>> => call.catch(() => ({ ok: false, message, isTemporary: true }));

/** Asks the server whenever `key` changes, and again until it can be reached. Null until the answer to the present key has come. */
export function useAnswer<Value>(key: string | null, ask: () => Promise<Answer<Value>>): Answer<Value> | null {
  const [last, setLast] = useState<{ key: string; answer: Answer<Value> } | null>(null);
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    if (key === null) return;
    let isCurrent = true;
    let timer = setTimeout(() => void attempt(), DELAY_MS);
    const attempt = async (): Promise<void> => {
      const answer = await reach(askNow(), "The server is not answering. This will continue when it answers again.");
      if (!isCurrent) return;
      setLast({ key, answer });
      if (!answer.ok && answer.isTemporary) timer = setTimeout(() => void attempt(), RETRY_MS);
    };
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [key]);
  return last?.key === key ? last.answer : null;
}

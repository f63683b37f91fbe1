import { useEffect, useEffectEvent, useState } from "react";
import type { Answer } from "@/app/_server/answer";

/** Actions run one at a time, so a key that changes with each keystroke should not queue one for each. */
const SETTLE_MS = 120;

/** A server action that cannot reach the server throws. People get the same kind of answer either way. */
export const reach = <Value>(call: Promise<Answer<Value>>): Promise<Answer<Value>> =>
  call.catch(() => ({
    ok: false,
    message: "The server did not answer. Reload the page to see whether anything was saved.",
  }));

/** Asks the server whenever `key` changes. Null until the answer to the present key has come. */
export function useAnswer<Value>(key: string | null, ask: () => Promise<Answer<Value>>): Answer<Value> | null {
  const [last, setLast] = useState<{ key: string; answer: Answer<Value> } | null>(null);
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    if (key === null) return;
    let isCurrent = true;
    const timer = setTimeout(
      () => void reach(askNow()).then((answer) => isCurrent && setLast({ key, answer })),
      SETTLE_MS,
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [key]);
  return last?.key === key ? last.answer : null;
}

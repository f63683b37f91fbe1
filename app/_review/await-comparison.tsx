"use client";

import { useEffect, useState, type ReactNode } from "react";
import { performCommand } from "@/app/_server/actions";
import { ACTED } from "@/app/_ui/notices";
import { Status } from "@/app/_ui/status";
import { reach } from "@/app/_ui/use-answer";
import type { RevisionPair } from "@/lib/features/quality/stored-comparisons";

/** Someone who only passes an inbox item on the way to another asks for nothing. */
const LINGER_MS = 500;

/** Asks the worker to read both files, if nobody has yet. The page shows the result by itself. */
export function AwaitComparison({ beforeId, afterId, isAsked }: RevisionPair & { isAsked: boolean }): ReactNode {
  const [problem, setProblem] = useState<string | null>(null);
  useEffect(() => {
    if (isAsked) return;
    async function ask(): Promise<void> {
      const answer = await reach(performCommand("requestComparison", { beforeId, afterId }));
      setProblem(answer.ok ? null : answer.message);
      window.dispatchEvent(new Event(ACTED));
    }
    const timer = setTimeout(() => void ask(), LINGER_MS);
    return () => clearTimeout(timer);
  }, [beforeId, afterId, isAsked]);

  return (
    <p className="text-sm">
      {problem ? (
        <span className="text-failed">{problem}</span>
      ) : (
        <Status tone="running">Comparing every value. The result will appear here.</Status>
      )}
    </p>
  );
}

"use client";

import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { announce } from "./notices";

export function CopyButton({ text, what }: { text: string; what: string }): ReactNode {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => announce({ tone: "done", text: `Copied the ${what}.` }),
      () => announce({ tone: "failed", text: "The browser did not allow copying. Select the text instead." }),
    );
  return (
    <button aria-label={`Copy the ${what}`} className="icon-button ml-1 inline-grid align-middle" onClick={copy}>
      <Copy size={14} aria-hidden />
    </button>
  );
}

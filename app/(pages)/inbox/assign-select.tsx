"use client";

import { useOptimistic, useTransition, type ReactNode } from "react";
import { performCommand } from "@/app/_server/actions";
import { KeyHint } from "@/app/_ui/key-hint";
import { announce } from "@/app/_ui/notices";
import { reach } from "@/app/_ui/use-answer";

type Props = { item: string; title: string; owner: string | null; people: string[] };

export function AssignSelect({ item, title, owner, people }: Props): ReactNode {
  const [shown, setShown] = useOptimistic(owner ?? "");
  const [, startSaving] = useTransition();
  const assign = (name: string): void =>
    startSaving(async () => {
      setShown(name);
      const answer = await reach(performCommand("assign", { item, title, owner: name || null }));
      announce(
        answer.ok
          ? { tone: "done", text: `Assigned to ${name || "nobody"}.` }
          : { tone: "failed", text: answer.message },
      );
    });
  return (
    <span className="ml-auto flex items-center gap-1.5 text-muted">
      <select
        aria-label="Assign to"
        data-shortcut="a"
        className="field max-w-44 truncate"
        value={shown}
        onChange={(event) => assign(event.target.value)}
      >
        <option value="">Unassigned</option>
        {people.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <KeyHint shortcut="a" />
    </span>
  );
}

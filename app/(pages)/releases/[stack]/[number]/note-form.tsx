"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";

export function NoteForm(props: { id: number; digest: string; note: string }): ReactNode {
  const [input, setInput] = useState(props);
  return (
    <CommandForm
      command="setReleaseNote"
      input={input}
      confirm="Save the note"
      done="The draft is being prepared again."
    >
      <label className="flex flex-col gap-1 text-sm font-semibold">
        Note, which anyone can read in the catalog
        <textarea
          rows={4}
          className="field py-1.5 font-normal"
          value={input.note}
          onChange={({ target }) => setInput({ ...input, note: target.value })}
        />
      </label>
    </CommandForm>
  );
}

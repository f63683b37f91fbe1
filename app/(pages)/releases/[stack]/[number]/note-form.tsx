"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Field } from "@/app/_ui/fields";

export function NoteForm(props: { id: number; digest: string; note: string }): ReactNode {
  const [input, setInput] = useState(props);
  return (
    <CommandForm
      command="setReleaseNote"
      input={input}
      confirm="Save the note"
      done="The draft is being prepared again."
    >
      <Field label="Note, which anyone can read in the catalog">
        <textarea
          rows={4}
          className="field py-1.5"
          value={input.note}
          onChange={({ target }) => setInput({ ...input, note: target.value })}
        />
      </Field>
    </CommandForm>
  );
}

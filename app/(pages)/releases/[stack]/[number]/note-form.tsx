"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { useTyped } from "@/app/_ui/dialog";
import { Field } from "@/app/_ui/fields";

export function NoteForm(props: { id: number; digest: string; note: string }): ReactNode {
  const [{ id, digest }] = useState(props);
  const [note, setNote] = useTyped("note", props.note);
  return (
    <CommandForm
      command="setReleaseNote"
      input={{ id, digest, note }}
      confirm="Save the note"
      done="The draft is being prepared again."
    >
      <Field label="Note, which anyone can read in the catalog">
        <textarea rows={4} className="field py-1.5" value={note} onChange={({ target }) => setNote(target.value)} />
      </Field>
    </CommandForm>
  );
}

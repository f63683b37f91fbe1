"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { useTyped } from "@/app/_ui/dialog";
import { Field } from "@/app/_ui/fields";

export function RetitleForm(props: { id: number; digest: string; fileName: string; title: string }): ReactNode {
  const [{ id, digest, fileName }] = useState(props);
  const [title, setTitle] = useTyped(fileName, props.title);
  return (
    <CommandForm
      command="chooseFile"
      input={{ id, digest, choice: { act: "retitle", fileName, title } }}
      confirm="Save the title"
      done="The title is saved. The draft is being prepared again."
    >
      <Field label="Title in the catalog">
        <input required className="field" value={title} onChange={({ target }) => setTitle(target.value)} />
      </Field>
    </CommandForm>
  );
}

"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Field } from "@/app/_ui/fields";

export function RetitleForm(props: { id: number; digest: string; fileName: string; title: string }): ReactNode {
  const [{ id, digest, fileName, title }, setFile] = useState(props);
  return (
    <CommandForm
      command="chooseFile"
      input={{ id, digest, choice: { act: "retitle", fileName, title } }}
      confirm="Save the title"
      done="Retitled. The draft is being prepared again."
    >
      <Field label="Title in the catalog">
        <input
          required
          className="field"
          value={title}
          onChange={({ target }) => setFile({ id, digest, fileName, title: target.value })}
        />
      </Field>
    </CommandForm>
  );
}

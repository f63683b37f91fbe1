"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";

export function RetitleForm(props: { id: number; digest: string; fileName: string; title: string }): ReactNode {
  const [{ id, digest, fileName, title }, setFile] = useState(props);
  return (
    <CommandForm
      command="chooseFile"
      input={{ id, digest, choice: { act: "retitle", fileName, title } }}
      confirm="Save the title"
      done="Retitled. The draft is being prepared again."
    >
      <label className="flex flex-col gap-1 text-sm font-semibold">
        Title in the catalog
        <input
          required
          className="field font-normal"
          value={title}
          onChange={({ target }) => setFile({ id, digest, fileName, title: target.value })}
        />
      </label>
    </CommandForm>
  );
}

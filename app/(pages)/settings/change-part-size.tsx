"use client";

import type { ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Dialog, useTyped } from "@/app/_ui/dialog";
import { Field } from "@/app/_ui/fields";
import { Note } from "@/app/_ui/layout";

export const ChangePartSize = ({ megabytes }: { megabytes: number }): ReactNode => (
  <Dialog opener={{ label: "Change the limit" }} title="The largest part of a release">
    <PartSizeForm saved={megabytes} />
  </Dialog>
);

function PartSizeForm({ saved }: { saved: number }): ReactNode {
  const [megabytes, setMegabytes] = useTyped("megabytes", String(saved));
  return (
    <CommandForm
      command="setPartSize"
      input={{ megabytes: Number(megabytes) }}
      confirm="Save the limit"
      done="The limit is saved."
    >
      <Field label="Megabytes">
        <input
          type="number"
          required
          className="field w-32"
          value={megabytes}
          onChange={({ target }) => setMegabytes(target.value)}
        />
      </Field>
      <Note>Open drafts of releases are exported again, and must then be signed off again.</Note>
    </CommandForm>
  );
}

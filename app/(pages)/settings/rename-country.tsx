"use client";

import type { ReactNode } from "react";
import { ChangedRecords } from "@/app/_review/changed-records";
import { CommandForm } from "@/app/_ui/command-form";
import { Dialog, useTyped } from "@/app/_ui/dialog";
import { Field } from "@/app/_ui/fields";

type Country = { code: string; name: string; standardName: string };

export const RenameCountry = (country: Country): ReactNode => (
  <Dialog opener={{ label: "Rename", small: true }} title={`Rename ${country.code}`}>
    <RenameForm {...country} />
  </Dialog>
);

function RenameForm({ code, standardName, ...country }: Country): ReactNode {
  const [name, setName] = useTyped("name", country.name);
  return (
    <CommandForm
      command="setCountryName"
      input={{ code, name }}
      consequences={ChangedRecords}
      movesNoRows
      confirm="Save the name"
      done="The name is saved."
    >
      <Field label={`Name, or nothing for ${standardName}`}>
        <input className="field" value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
    </CommandForm>
  );
}

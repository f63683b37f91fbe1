"use client";

import { useState, type ReactNode } from "react";
import { ChangedRecords } from "@/app/_review/changed-records";
import { CommandDialog, CommandForm } from "@/app/_ui/command-form";
import { Dialog } from "@/app/_ui/dialog";

type Country = { code: string; name: string; standardName: string };

export const RenameCountry = (country: Country): ReactNode => (
  <Dialog opener={{ label: "Rename", small: true }} title={`Rename ${country.code}`}>
    <RenameForm {...country} />
  </Dialog>
);

function RenameForm({ code, standardName, ...country }: Country): ReactNode {
  const [name, setName] = useState(country.name);
  return (
    <CommandForm
      command="setCountryName"
      input={{ code, name }}
      consequences={ChangedRecords}
      movesNoRows
      confirm="Save the name"
      done="The name is saved."
    >
      <label className="flex flex-col gap-1 text-sm font-semibold">
        Name, or nothing for {standardName}
        <input className="field font-normal" value={name} onChange={({ target }) => setName(target.value)} />
      </label>
    </CommandForm>
  );
}

export function ToggleLinks({ enabled }: { enabled: boolean }): ReactNode {
  const label = `Turn links ${enabled ? "off" : "on"}`;
  return (
    <CommandDialog
      opener={{ label, primary: !enabled }}
      title={label}
      command="setDocumentationLinks"
      input={{ enabled: !enabled }}
      consequences={enabled && ChangedRecords}
      movesNoRows
      confirm={label}
      done={`Documentation links are ${enabled ? "off" : "on"}.`}
    >
      {!enabled && (
        <p className="text-sm">
          GitHub is asked now. Records then gain their links, and the sign-off of any that does lapses.
        </p>
      )}
    </CommandDialog>
  );
}

export const ChangePartSize = ({ megabytes }: { megabytes: number }): ReactNode => (
  <Dialog opener={{ label: "Change the limit" }} title="The largest part of a release">
    <PartSizeForm saved={megabytes} />
  </Dialog>
);

function PartSizeForm({ saved }: { saved: number }): ReactNode {
  const [megabytes, setMegabytes] = useState(String(saved));
  return (
    <CommandForm
      command="setPartSize"
      input={{ megabytes: Number(megabytes) }}
      confirm="Save the limit"
      done="The limit is saved."
    >
      <label className="flex items-center gap-2 text-sm font-semibold">
        Megabytes
        <input
          type="number"
          required
          className="field w-28 font-normal"
          value={megabytes}
          onChange={({ target }) => setMegabytes(target.value)}
        />
      </label>
      <p className="text-sm">Open drafts of releases are exported again, and their sign-offs lapse.</p>
    </CommandForm>
  );
}

"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Dialog } from "@/app/_ui/dialog";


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

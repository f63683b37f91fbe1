"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Dialog, useTyped } from "@/app/_ui/dialog";
import { Choice, Field } from "@/app/_ui/fields";
import { Callout } from "@/app/_ui/status";
import { ADOPTION_WARNING } from "@/lib/features/takeover/describe-takeover";

export const AdoptTables = (): ReactNode => (
  <Dialog opener={{ label: "Adopt tables" }} title="Adopt tables">
    <AdoptionForm />
  </Dialog>
);

function AdoptionForm(): ReactNode {
  const [isAll, setAll] = useState(false);
  const [text, setText] = useTyped("tables");
  const names = text.split(/[\s,]+/).filter(Boolean);
  return (
    <CommandForm
      command="adoptTables"
      input={isAll ? { tables: "all" } : names.length > 0 ? { tables: names } : null}
      reason="optional"
      deliberate
      confirm="Adopt and overwrite"
      done={({ adopted }) =>
        adopted.length > 0
          ? "The tables are adopted. The work that was refused is tried again."
          : "These tables were already adopted. Nothing was changed."
      }
    >
      <Callout tone="attention">{ADOPTION_WARNING}</Callout>
      <Field label="Tables, one on each line">
        <textarea
          rows={3}
          disabled={isAll}
          value={text}
          onChange={({ target }) => setText(target.value)}
          className="field py-1.5 font-mono"
        />
      </Field>
      <Choice type="checkbox" checked={isAll} onChange={setAll}>
        Every table that GLD Curator needs to write, now or later
      </Choice>
    </CommandForm>
  );
}

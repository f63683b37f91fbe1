import { useState, type ReactNode } from "react";
import { Dialog, DialogButtons, useCloseDialog } from "@/app/_ui/dialog";
import { Field } from "@/app/_ui/fields";
import { Callout } from "@/app/_ui/status";
import { columnMeant, columnProblem, rowKeyOf } from "@/lib/record/metadata-edits";
import { surveyKeyOf, surveyKeyProblem, tidyCell } from "@/lib/record/survey-metadata";
import type { WorkingSheet } from "./working-sheet";

/** `add` returns what is wrong with the answers, or null once it has added them. */
type FormProps = { fields: string[]; confirm: string; add(answers: string[]): string | null };

function AddForm({ fields, confirm, add }: FormProps): ReactNode {
  const close = useCloseDialog();
  const [problem, setProblem] = useState<string | null>(null);
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        const found = add(new FormData(event.currentTarget).getAll("answer").map((answer) => tidyCell(String(answer))));
        if (found) setProblem(found);
        else close();
      }}
    >
      {fields.map((label) => (
        <Field key={label} label={label}>
          <input name="answer" required autoComplete="off" className="field" />
        </Field>
      ))}
      {problem && (
        <Callout tone="failed" role="alert">
          {problem}
        </Callout>
      )}
      <DialogButtons>{confirm}</DialogButtons>
    </form>
  );
}

type Props = { sheet: WorkingSheet; onAdd(name: string): void };

export function AddRow({ sheet, onAdd }: Props): ReactNode {
  function add([country = "", name = ""]: string[]): string | null {
    const survey = surveyKeyOf(name);
    const key = rowKeyOf({ country: country.toUpperCase(), survey });
    if (!/^[a-z]{3}$/i.test(country)) return "A country's code is three letters, such as KEN.";
    const problem =
      surveyKeyProblem(survey) ?? (sheet.rows.some((row) => row.key === key) ? `${key} is already in the grid.` : null);
    if (!problem) onAdd(key);
    return problem;
  }
  return (
    <Dialog opener={{ label: "Add a row" }} title="Add a survey that is not in the library yet">
      <AddForm fields={["Country code", "Survey name, as in its folder"]} confirm="Add the row" add={add} />
    </Dialog>
  );
}

export function AddColumn({ sheet, onAdd }: Props): ReactNode {
  function add([name = ""]: string[]): string | null {
    const twin = columnMeant(name, sheet.columns);
    const problem =
      columnProblem(name) ?? (sheet.columns.includes(twin) ? `There is already a column named ${twin}.` : null);
    if (!problem) onAdd(name);
    return problem;
  }
  return (
    <Dialog opener={{ label: "Add a column" }} title="Add a column for the team's own use">
      <AddForm fields={["Column name"]} confirm="Add the column" add={add} />
    </Dialog>
  );
}

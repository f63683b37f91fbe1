"use client";

import type { ChangeEvent, ReactNode } from "react";
import { ChangedRecords } from "@/app/_review/changed-records";
import { CommandDialog } from "@/app/_ui/command-form";
import { Note, Section } from "@/app/_ui/layout";
import { Callout, Status } from "@/app/_ui/status";
import { groupBy } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/format";
import {
  recordSettings,
  settingFields,
  type RecordSettings,
  type SettingField,
} from "@/lib/core/catalog-record/record-settings";
import { useRecordEdits } from "./use-record-edits";

export function RecordForm({ saved, canEdit }: { saved: RecordSettings; canEdit: boolean }): ReactNode {
  const { edits: typed, set, drop } = useRecordEdits(saved);
  const edits = canEdit ? typed : [];
  const clashes = edits.filter(({ name, base }) => base !== saved[name]);
  // A clash waits for a choice, and blocks no other field.
  const ready = edits.filter((edit) => !clashes.includes(edit));
  const values = { ...saved, ...Object.fromEntries(ready.map(({ name, value }) => [name, value])) };
  const titlesOf = (some: typeof edits): string =>
    listed(settingFields.filter(({ name }) => some.some((edit) => edit.name === name)).map(({ title }) => title));
  const problems = new Map(
    recordSettings.safeParse(values).error?.issues.map(({ path, message }) => [path[0], message]),
  );

  function field({ name, title, help, kind }: SettingField): ReactNode {
    const problem = problems.get(name);
    const edit = edits.find((one) => one.name === name);
    const props = {
      id: name,
      value: edit?.value ?? saved[name],
      "aria-describedby": `${name}-help`,
      "aria-invalid": problem !== undefined,
      className: "field scroll-m-24 py-1 target:ring-2",
      onChange: ({ target }: ChangeEvent<{ value: string }>) =>
        set({ name, base: edit?.base ?? saved[name], value: target.value }),
    };
    return (
      <div key={name} className="grid gap-x-6 gap-y-1 border-t pt-3 text-sm md:grid-cols-[14rem_1fr]">
        <label htmlFor={name} className="md:pt-1.5">
          {title}
        </label>
        <div className="flex flex-col gap-1 pb-1">
          {kind === "line" && <input {...props} readOnly={!canEdit} />}
          {kind === "text" && (
            <textarea {...props} readOnly={!canEdit} rows={Math.min(8, 1 + Math.ceil(saved[name].length / 90))} />
          )}
          {typeof kind === "object" && (
            <select {...props} disabled={!canEdit}>
              {kind.choices.map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          )}
          <span id={`${name}-help`} className={problem ? "text-xs text-failed" : "text-xs text-muted"}>
            {problem ?? help}
          </span>
          {edit && clashes.includes(edit) && (
            <Callout tone="failed">
              <strong className="font-semibold">Another admin saved this meanwhile.</strong>
              <span className="whitespace-pre-wrap">Theirs: {saved[name]}</span>
              <span className="flex gap-2 pt-1">
                <button className="button button-small" onClick={() => set({ ...edit, base: saved[name] })}>
                  Keep mine
                </button>
                <button className="button button-small" onClick={() => drop([name])}>
                  Take theirs
                </button>
              </span>
            </Callout>
          )}
        </div>
      </div>
    );
  }

  return (
    <>
      <div className="flex max-w-4xl grow flex-col gap-6 px-6 py-5">
        {[...groupBy(settingFields, ({ group }) => group)].map(([group, fields]) => (
          <Section key={group} title={group}>
            {fields.map(field)}
          </Section>
        ))}
      </div>
      {edits.length > 0 && (
        <div className="sticky bottom-0 flex items-center gap-3 border-t bg-wash px-6 py-2">
          {problems.size > 0 ? (
            <Status tone="failed">{counted(problems.size, "field needs", "fields need")} correcting</Status>
          ) : (
            ready.length > 0 && (
              <CommandDialog
                opener={{ label: `Review and save ${counted(ready.length, "change")}`, primary: true }}
                title="Save the settings"
                command="saveRecordSettings"
                input={{ values, base: saved }}
                reason="optional"
                consequences={ChangedRecords}
                movesNoRows
                confirm="Save the settings"
                done="The settings are saved."
                onDone={() => drop(ready.map(({ name }) => name))}
              >
                <Note>Changed: {titlesOf(ready)}.</Note>
                {values.officialUsePolicy === "public" && saved.officialUsePolicy !== "public" && (
                  <Callout tone="attention">
                    Any registered visitor of the catalog will be able to download Official Use data that is sent from
                    now on.
                  </Callout>
                )}
              </CommandDialog>
            )
          )}
          <button className="button" onClick={() => drop(edits.map(({ name }) => name))}>
            Discard
          </button>
          {clashes.length > 0 && (
            <span className="text-sm text-failed">Choose between your text and theirs for {titlesOf(clashes)}.</span>
          )}
        </div>
      )}
    </>
  );
}

export function UnsavedNote({ saved }: { saved: RecordSettings }): ReactNode {
  const { edits } = useRecordEdits(saved);
  if (edits.length === 0) return null;
  return (
    <Callout tone="attention">You have not yet saved {counted(edits.length, "change")} on the Record tab.</Callout>
  );
}

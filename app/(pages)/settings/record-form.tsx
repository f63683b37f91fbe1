"use client";

import { useState, type ChangeEvent, type ReactNode } from "react";
import { ChangedRecords } from "@/app/_review/changed-records";
import { CommandDialog } from "@/app/_ui/command-form";
import { Note, Section } from "@/app/_ui/layout";
import { Callout, Status } from "@/app/_ui/status";
import { recordSettings, settingFields, type RecordSettings, type SettingField } from "@/lib/record/record-settings";
import { counted, listed } from "@/lib/text/format";
import { groupBy } from "@/lib/text/group-by";

export function RecordForm({ saved, canEdit }: { saved: RecordSettings; canEdit: boolean }): ReactNode {
  // Each edit remembers the value that it began from, so that another admin's change is not overwritten unseen.
  const [edits, setEdits] = useState<Partial<Record<keyof RecordSettings, { base: string; value: string }>>>({});
  const overlay = (side: "base" | "value"): RecordSettings => ({
    ...saved,
    ...Object.fromEntries(Object.entries(edits).map(([name, edit]) => [name, edit[side]])),
  });
  const values = overlay("value");
  const changed = settingFields.filter(({ name }) => values[name] !== saved[name]);
  const problems = new Map(
    recordSettings.safeParse(values).error?.issues.map(({ path, message }) => [path[0], message]),
  );

  function field({ name, title, help, kind }: SettingField): ReactNode {
    const problem = problems.get(name);
    const props = {
      id: name,
      value: values[name],
      "aria-describedby": `${name}-help`,
      "aria-invalid": problem !== undefined,
      className: "field scroll-m-24 py-1 target:ring-2",
      onChange: ({ target }: ChangeEvent<{ value: string }>) =>
        setEdits({ ...edits, [name]: { base: edits[name]?.base ?? saved[name], value: target.value } }),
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
      {changed.length > 0 && (
        <div className="sticky bottom-0 flex items-center gap-3 border-t bg-wash px-6 py-2">
          {problems.size > 0 ? (
            <Status tone="failed">{counted(problems.size, "field needs", "fields need")} correcting</Status>
          ) : (
            <CommandDialog
              opener={{ label: `Review and save ${counted(changed.length, "change")}`, primary: true }}
              title="Save the settings"
              command="saveRecordSettings"
              input={{ values, base: overlay("base") }}
              reason="optional"
              consequences={ChangedRecords}
              movesNoRows
              confirm="Save the settings"
              done="The settings are saved."
              onDone={() => setEdits({})}
            >
              <Note>Changed: {listed(changed.map(({ title }) => title))}.</Note>
              {values.officialUsePolicy === "public" && saved.officialUsePolicy !== "public" && (
                <Callout tone="attention">
                  Any registered visitor of the catalog will be able to download Official Use data that is sent from now
                  on.
                </Callout>
              )}
            </CommandDialog>
          )}
          <button className="button" onClick={() => setEdits({})}>
            Discard
          </button>
        </div>
      )}
    </>
  );
}

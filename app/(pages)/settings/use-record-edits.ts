import { z } from "zod";
import { useUnsaved } from "@/app/_ui/unsaved";
import { recordSettings, settingFields, type RecordSettings } from "@/lib/core/catalog-record/record-settings";

type Name = keyof RecordSettings;

/** Each edit remembers the value that it began from, so that another admin's change is not overwritten unseen. */
const storedEdits = z.array(z.object({ name: recordSettings.keyof(), base: z.string(), value: z.string() }));
type Edit = z.infer<typeof storedEdits>[number];

type RecordEdits = {
  /** In the order of the form. One whose `base` is no longer what is saved is a clash. */
  edits: Edit[];
  set(edit: Edit): void;
  drop(names: Name[]): void;
};

/** The settings that this person has typed and that differ from `saved`. */
export function useRecordEdits(saved: RecordSettings): RecordEdits {
  const [stored, keep] = useUnsaved("localStorage", "record settings", storedEdits);
  const differs = ({ name, value }: Edit): boolean => value !== saved[name];
  const edits = settingFields.flatMap(({ name }) => stored?.find((edit) => edit.name === name) ?? []).filter(differs);
  const without = (names: Name[]): Edit[] => edits.filter(({ name }) => !names.includes(name));
  return {
    edits,
    set: (edit) => keep([...without([edit.name]), edit].filter(differs)),
    drop: (names) => keep(without(names)),
  };
}

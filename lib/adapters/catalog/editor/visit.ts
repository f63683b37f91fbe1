import { z } from "zod";
import type { Errand } from "@/lib/adapters/catalog/catalog";
import type { AdapterState } from "@/lib/core/adapter-state";
import type { EditorSettings } from "@/lib/core/settings/editor";
import { openApi, type Api } from "./api";
import { findNada, type Nada } from "./nada";

const upload = z.object({ sha256: z.string(), id: z.string(), chunkBytes: z.number() });
export type Upload = z.infer<typeof upload>;

const notes = z.object({
  /** By file name. The project's file of that name can have come only from this upload. */
  uploads: z.record(z.string(), upload).default({}),
  /** The job last queued or cancelled, until it is seen to be over. `drafts` is the fingerprint of what it sends. */
  job: z.object({ uuid: z.string(), drafts: z.string().nullable() }).nullable().default(null),
  /** Written before the first job is queued. Until then, a study in NADA is not from this project. */
  hasQueued: z.boolean().default(false),
  /** Until a job is seen to complete: how the records that were queued would show in NADA, if one got there. */
  unconfirmed: z.array(z.string()).default([]),
  /** The fingerprint of the study that last reached NADA whole. */
  drafted: z.string().nullable().default(null),
  /** Where NADA said that it keeps the files. Noted only for the download trial. */
  folder: z.string().nullable().default(null),
  /** Files on NADA's disk that no resource names any more. */
  toErase: z.array(z.string()).default([]),
});
type Notes = z.infer<typeof notes>;

/** One run of work on one study. Every write first checks the lease. */
export type Visit = {
  idno: string;
  settings: EditorSettings;
  errand: Errand;
  editor: Api;
  nada: Nada;
  /** What earlier runs got done. */
  readonly notes: Notes;
  note(change: Partial<Notes>): Promise<void>;
  forget(): Promise<void>;
};

export const openEditor = ({ url, key }: EditorSettings, beforeWrite?: () => Promise<void>): Api =>
  openApi({ name: "The Metadata Editor", site: url, key: { value: key, setting: "NADA_API_KEY" }, beforeWrite });

export async function startVisit(
  settings: EditorSettings,
  adapterState: AdapterState,
  idno: string,
  errand: Errand,
): Promise<Visit> {
  const assertLease = (): Promise<void> => errand.assertLease();
  const editor = openEditor(settings, assertLease);
  const page = `study:${idno}`;
  let current = notes.parse((await adapterState.read(page)) ?? {});

  async function write(value: Notes | null): Promise<void> {
    await assertLease();
    await adapterState.write(page, value);
    current = notes.parse(value ?? {});
  }

  return {
    idno,
    settings,
    errand,
    editor,
    nada: await findNada(editor, settings, assertLease),
    get notes() {
      return current;
    },
    note: (change) => write({ ...current, ...change }),
    forget: () => write(null),
  };
}

import { z } from "zod";
import type { Study } from "@/lib/adapters/catalog/catalog";
import type { ShownStudy } from "./nada";

/** The fields from which NADA makes its own columns. The rest passes through. */
const record = z.looseObject({
  idno: z.string(),
  study_desc: z.looseObject({
    title_statement: z.looseObject({ idno: z.string(), title: z.string() }),
    study_info: z.looseObject({ coll_dates: z.array(z.looseObject({ start: z.string() })).optional() }).optional(),
  }),
  tags: z.array(z.looseObject({ tag: z.string() })).optional(),
});
export type StudyRecord = z.infer<typeof record>;

export const readRecord = (study: Pick<Study, "record">): StudyRecord => record.parse(JSON.parse(study.record));

const WITHDRAWN = "Withdrawn";

/** The Editor cannot delete a study in NADA. This is the least that it can leave in its place. */
export const blankRecord = (idno: string): StudyRecord => ({
  idno,
  study_desc: { title_statement: { idno, title: WITHDRAWN } },
});

export const isBlank = ({ title, isLive, varcount, metadata }: ShownStudy): boolean =>
  title === WITHDRAWN && !isLive && varcount === 0 && metadata.doc_desc === undefined;

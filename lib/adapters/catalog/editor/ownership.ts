import { z } from "zod";
import { digestOf } from "@/lib/base/digest";
import type { ShownStudy } from "./nada";
import { isBlank, readRecord, type StudyRecord } from "./record";
import type { Visit } from "./visit";

const dated = z.object({ prod_date: z.string() });

/** Little enough to survive an edit in NADA, since taking our own study for another's would leave it there. */
const markOf = (title: string, document: unknown): string => digestOf([title, dated.safeParse(document).data]);

const markOfRecord = ({ study_desc, doc_desc }: StudyRecord): string =>
  markOf(study_desc.title_statement.title, doc_desc);

export const cameFrom = (shown: ShownStudy, record: string): boolean =>
  markOf(shown.title, shown.metadata.doc_desc) === markOfRecord(readRecord({ record }));

/** An attempt that failed gives no claim to a study that somebody else has made since. */
export function isSomebodyElses({ errand, notes }: Visit, shown: ShownStudy | null): boolean {
  if (!errand.isFirst || !shown || isBlank(shown)) return false;
  const { hasQueued, unconfirmed } = notes;
  return !hasQueued || (unconfirmed.length > 0 && !unconfirmed.includes(markOf(shown.title, shown.metadata.doc_desc)));
}

/** Before the record is first queued. */
export async function noteClaim(visit: Visit, record: StudyRecord): Promise<void> {
  const { hasQueued, unconfirmed } = visit.notes;
  const mark = markOfRecord(record);
  const isConfirmed = hasQueued && unconfirmed.length === 0;
  if (!isConfirmed && !unconfirmed.includes(mark))
    await visit.note({ hasQueued: true, unconfirmed: [...unconfirmed, mark] });
}

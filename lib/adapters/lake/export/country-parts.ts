import type { ExportedRevision, ExportRequest } from "@/lib/adapters/lake/release-export";
import { digestOf } from "@/lib/base/digest";
import { roomIn } from "@/lib/formats/zip/zip-writer";
import { codecs } from "./codecs";
import type { PartJob, PartStore, PartWriter, WrittenPart } from "./part";
import { entryNameOf } from "./part-names";
import { labelsIn, rowsIn, type PartNote, type Span } from "./part-note";

/** All that a lake brings to an export. */
export type ExportMeans = {
  /** Changes whenever the revision's rows do: when they are cast by another dictionary, or converted again. */
  fingerprintOf(label: string): string;
  writer: PartWriter;
  store: PartStore;
};

export type CountryExport = ExportMeans & {
  request: ExportRequest;
  stored: readonly PartNote[];
  /** Throws if rows of these may no longer be written or kept. */
  assertAllowed(labels: readonly string[]): Promise<void>;
  /** The country's rows so far. */
  onRows(rows: number): void;
};

/**
 * One country's parts, in order. Each starts where the last ended, and is what `writePart` would make from there. A
 * stored part is reused only if it is exactly that, so the result never depends on what was exported before.
 */
export async function* countryParts(
  revisions: readonly ExportedRevision[],
  run: CountryExport,
): AsyncGenerator<PartNote & { isReused: boolean }> {
  const { format, columns, maxPartBytes } = run.request;
  for (let index = 0, from = 0, done = 0; index < revisions.length;) {
    const entryName = entryNameOf(run.request, revisions, index, from);
    const job = { format, entryName, columns, revisions: revisions.slice(index), from, maxPartBytes };
    const reused = await findReusable(job, run);
    const note = reused ?? (await make(job, run, (rows) => run.onRows(done + rows)));
    run.onRows((done += rowsIn(note)));
    yield { ...note, isReused: reused !== null };

    const isCut = endsMidway(job, note.spans);
    index += note.spans.length - (isCut ? 1 : 0);
    from = isCut ? from + rowsIn(note) : 0;
  }
}

async function findReusable(job: PartJob, run: CountryExport): Promise<PartNote | null> {
  const room = roomIn(job.maxPartBytes, job.entryName);
  const [longest] = run.stored
    .filter((note) => startsAt(job, note.spans) && note.content === contentOf(job, note.spans, run))
    .filter(({ cutAt, deflated }) => (cutAt === null ? deflated <= room : cutAt === job.maxPartBytes))
    .sort((a, b) => rowsIn(b) - rowsIn(a));
  if (!longest) return null;

  const next = nextAfter(job, longest.spans);
  if (next && (await mightTake(job, longest, next, run))) return null;
  return (await run.store.isIntact(longest)) ? longest : null;
}

/** Whether the part, if it were made now, might have room for the next revision too. */
async function mightTake(
  job: PartJob,
  note: PartNote,
  revision: ExportedRevision,
  run: CountryExport,
): Promise<boolean> {
  const { format, entryName, columns, maxPartBytes } = job;
  if (!codecs[format].canEndAtAnyRow) return note.endedBy !== endedBy(job, revision, run);

  // The part that follows usually shows that there is no room, and then no row is read.
  const room = roomIn(maxPartBytes, entryName) - note.deflated;
  const origin = originOf(revision, run);
  const isTooLarge = run.stored.some(({ spans }) =>
    spans.some((span) => span.origin === origin && span.from === 0 && span.deflated > room),
  );
  return !isTooLarge && run.writer.fits({ format, entryName, columns, revision, room });
}

function make(job: PartJob, run: CountryExport, onRows: (rows: number) => void): Promise<PartNote> {
  const labels = job.revisions.map(({ label }) => label);
  return run.store.withDraft(labels, async (draft) => {
    // A purge that comes later finds the draft. One that came earlier is noticed here, before any row is on disk.
    await run.assertAllowed(labels);
    const note = noteOf(job, await run.writer.write(job, draft.path, onRows), run);
    await run.assertAllowed(labelsIn(note));
    await draft.keep(note);
    return note;
  });
}

function noteOf(job: PartJob, written: WrittenPart, run: CountryExport): PartNote {
  const next = nextAfter(job, written.spans);
  const note = {
    ...written,
    spans: written.spans.map((span, i) => ({ ...span, origin: originOf(job.revisions[i]!, run) })),
    content: contentOf(job, written.spans, run),
    cutAt: endsMidway(job, written.spans) ? job.maxPartBytes : null,
    ...(next && !codecs[job.format].canEndAtAnyRow && { endedBy: endedBy(job, next, run) }),
  };
  return { id: digestOf([note.content, note.cutAt, note.sha256]), ...note };
}

const startsAt = ({ revisions, from }: PartJob, spans: readonly Span[]): boolean =>
  spans[0]?.from === from && spans.every(({ label }, i) => label === revisions[i]?.label);

const endsMidway = ({ revisions, from }: PartJob, spans: readonly Span[]): boolean =>
  from + spans[0]!.rows < revisions[0]!.rows;

/** The revision for which a part of whole revisions had no room. */
const nextAfter = (job: PartJob, spans: readonly Span[]): ExportedRevision | undefined =>
  endsMidway(job, spans) ? undefined : job.revisions[spans.length];

const endedBy = (job: PartJob, next: ExportedRevision, run: CountryExport): string =>
  digestOf([originOf(next, run), job.maxPartBytes]);

/** Stands for a revision's rows in the format. */
const originOf = ({ label, rows }: ExportedRevision, { request, fingerprintOf }: CountryExport): string =>
  digestOf([...codecs[request.format].fingerprint(request.columns), label, rows, fingerprintOf(label)]);

const contentOf = (job: PartJob, spans: readonly Span[], run: CountryExport): string =>
  digestOf([job.entryName, spans.map(({ from, rows }, i) => [originOf(job.revisions[i]!, run), from, rows])]);

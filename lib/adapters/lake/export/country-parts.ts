import type { ExportedRevision, ExportRequest } from "@/lib/adapters/lake/release-export";
import { digestOf } from "@/lib/base/digest";
import { roomIn } from "@/lib/formats/zip/zip-writer";
import type { PartJob, PartStore, PartWriter, WrittenPart } from "./part";
import { csvName } from "./part-names";
import { labelsIn, rowsIn, type PartNote, type Span } from "./part-note";

/** Raise this with any change to the bytes of a part, so that stored ones are made again. */
const FORMAT = 2;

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
 * stored part stands in only if it is exactly that, so the result never depends on what was exported before.
 */
export async function* countryParts(
  revisions: readonly ExportedRevision[],
  run: CountryExport,
): AsyncGenerator<PartNote & { isReused: boolean }> {
  const { stack, columns, maxPartBytes } = run.request;
  for (let index = 0, from = 0, done = 0; index < revisions.length;) {
    const name = csvName(stack, revisions, index, from);
    const job = { csvName: name, columns, revisions: revisions.slice(index), from, maxPartBytes };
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
  const room = roomIn(job.maxPartBytes, job.csvName);
  const [longest] = run.stored
    .filter((note) => startsAt(job, note.spans) && note.content === contentOf(job, note.spans, run))
    .filter(({ cutAt, deflated }) => (cutAt === null ? deflated <= room : cutAt === job.maxPartBytes))
    .sort((a, b) => rowsIn(b) - rowsIn(a));
  if (!longest) return null;

  const next = longest.cutAt === null ? job.revisions[longest.spans.length] : undefined;
  if (next && (await fits(next, room - longest.deflated, run))) return null;
  return (await run.store.isIntact(longest)) ? longest : null;
}

/** The part that follows usually shows that it does not, and then no row is read. */
async function fits(revision: ExportedRevision, room: number, run: CountryExport): Promise<boolean> {
  const origin = originOf(revision, run);
  const isTooLarge = run.stored.some(({ spans }) =>
    spans.some((span) => span.origin === origin && span.from === 0 && span.deflated > room),
  );
  return !isTooLarge && run.writer.fits({ columns: run.request.columns, revision, room });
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
  const note = {
    ...written,
    spans: written.spans.map((span, i) => ({ ...span, origin: originOf(job.revisions[i]!, run) })),
    content: contentOf(job, written.spans, run),
    cutAt: endsMidway(job, written.spans) ? job.maxPartBytes : null,
  };
  return { id: digestOf([note.content, note.cutAt, note.sha256]), ...note };
}

const startsAt = ({ revisions, from }: PartJob, spans: readonly Span[]): boolean =>
  spans[0]?.from === from && spans.every(({ label }, i) => label === revisions[i]?.label);

const endsMidway = ({ revisions, from }: PartJob, spans: readonly Span[]): boolean =>
  from + spans[0]!.rows < revisions[0]!.rows;

/** Stands for a revision's lines of CSV. Labels of columns are left out, since they are only in the codebook. */
const originOf = ({ label, rows }: ExportedRevision, { request, fingerprintOf }: CountryExport): string =>
  digestOf([FORMAT, request.columns.map(({ name, type }) => [name, type]), label, rows, fingerprintOf(label)]);

const contentOf = (job: PartJob, spans: readonly Span[], run: CountryExport): string =>
  digestOf([job.csvName, spans.map(({ from, rows }, i) => [originOf(job.revisions[i]!, run), from, rows])]);

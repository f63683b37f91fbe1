import { deflateBlock, roomIn, type ZipWriter } from "@/lib/formats/zip/zip-writer";
import { readSpan, type WantedSpan } from "./checked-rows";
import type { Block } from "./codec";
import { codecs } from "./codecs";
import type { FitJob, PartJob, RowSource } from "./part";
import { rowsIn, type Span } from "./part-note";
import { limitTooSmall, unsoundPart } from "./refusals";

/** A revision that overflowed is tried again with this share of the rows that went in, to leave room for what follows them. */
const RETRY_SHARE = 15 / 16;

type Writing = { zip: ZipWriter; job: PartJob; source: RowSource; onRows(rows: number): void };

/** What went into the zip before it was full. `beforeLast` is the zip's state before the last of the spans. */
type Attempt = { spans: Span[]; isComplete: boolean; beforeLast: ZipWriter["entry"] };

/**
 * Fills the zip with as many whole revisions as fit. Only a revision that is first in its part is cut, so that replacing
 * one seldom moves the bounds of other parts.
 */
export function fillPart(writing: Writing): Promise<Span[]> {
  const { revisions, from, format } = writing.job;
  const wanted = revisions.map((revision, i) => {
    const skipped = i === 0 ? from : 0;
    return { revision, from: skipped, rows: revision.rows - skipped };
  });
  return codecs[format].canEndAtAnyRow ? cutWhileWriting(writing, wanted) : cutByTrial(writing, wanted);
}

/** Whether `fillPart` would find room for the whole revision. Only for a format that can end at any row. */
export async function fitsIn(job: FitJob, source: RowSource): Promise<boolean> {
  const { revision } = job;
  let { room } = job;
  for await (const { bytes, ends } of blocksOf(job, [{ revision, from: 0, rows: revision.rows }], source)) {
    if (ends.length > 0) room -= deflateBlock(bytes).length;
    if (room < 0) return false;
  }
  return true;
}

async function cutWhileWriting(writing: Writing, wanted: WantedSpan[]): Promise<Span[]> {
  const { spans, isComplete, beforeLast } = await attempt(writing, wanted);
  if (rowsIn({ spans }) === 0) throw limitTooSmall(writing.job.maxPartBytes, wanted[0]!.revision.label);
  if (isComplete || spans.length === 1) return spans;
  writing.zip.entry = beforeLast;
  return spans.slice(0, -1);
}

/** Ends with revisions that fit, and would not with the next. So the result does not depend on those after the next. */
async function cutByTrial(writing: Writing, wanted: WantedSpan[]): Promise<Span[]> {
  const empty = writing.zip.entry;
  const startAgain = (spans: WantedSpan[]): Promise<Attempt> => {
    writing.zip.entry = empty;
    return attempt(writing, spans);
  };

  let [most, tooMany, count] = [0, wanted.length + 1, wanted.length];
  let last: Attempt;
  do {
    last = await startAgain(wanted.slice(0, count));
    if (last.isComplete && count + 1 === tooMany) return last.spans;
    if (last.isComplete) [most, count] = [count, count + 1];
    else [tooMany, count] = [count, Math.max(most, 1, Math.min(count - 1, last.spans.length))];
  } while (tooMany > 1);

  const first = wanted[0]!;
  for (let { rows } = first; !last.isComplete; last = await startAgain([{ ...first, rows }])) {
    rows = Math.min(rows - 1, Math.max(1, Math.floor(rowsIn(last) * RETRY_SHARE)));
    if (rows === 0) throw limitTooSmall(writing.job.maxPartBytes, first.revision.label);
  }
  return last.spans;
}

/** Writes the file of these rows, until it is complete or the zip is full. */
async function attempt({ zip, job, source, onRows }: Writing, wanted: WantedSpan[]): Promise<Attempt> {
  const room = roomIn(job.maxPartBytes, job.entryName);
  const spans: Span[] = [];
  let beforeLast = zip.entry;
  for await (const block of blocksOf(job, wanted, source)) {
    const hasRows = block.ends.length > 0;
    const next = wanted[spans.length];
    if (hasRows && next && spans.at(-1)?.rows === wanted[spans.length - 1]?.rows) {
      spans.push({ label: next.revision.label, from: next.from, rows: 0, deflated: 0 });
      beforeLast = zip.entry;
    }
    const taken = mostThatFit(block, room - zip.entry.deflated, spans.length === 1);
    if (taken) await zip.add(taken.bytes, taken.deflated);
    if (taken && hasRows) {
      spans.at(-1)!.rows += taken.rows;
      spans.at(-1)!.deflated += taken.deflated.length;
      onRows(rowsIn({ spans }));
    }
    if (taken?.rows !== block.ends.length) return { spans, isComplete: false, beforeLast };
  }
  if (wanted.some(({ rows }, i) => spans[i]?.rows !== rows))
    throw unsoundPart(job.entryName, "It has the wrong number of rows.");
  return { spans, isComplete: true, beforeLast };
}

const blocksOf = (job: FitJob | PartJob, wanted: WantedSpan[], source: RowSource): AsyncIterable<Block> =>
  codecs[job.format].write({
    fileName: job.entryName,
    columns: job.columns,
    spans: wanted.map((span) => ({ rows: span.rows, read: () => readSpan(source, span) })),
  });

type Taken = { rows: number; bytes: Buffer; deflated: Buffer };

function mostThatFit(block: Block, room: number, mayCut: boolean): Taken | null {
  const take = (rows: number): Taken | null => {
    const bytes = block.bytes.subarray(0, block.ends[rows - 1]);
    const deflated = deflateBlock(bytes);
    return deflated.length <= room ? { rows, bytes, deflated } : null;
  };
  let most = take(block.ends.length);
  if (most || !mayCut) return most;
  for (let low = 0, high = block.ends.length; high - low > 1;) {
    const middle = (low + high) >>> 1;
    const taken = take(middle);
    if (taken) [most, low] = [taken, middle];
    else high = middle;
  }
  return most;
}

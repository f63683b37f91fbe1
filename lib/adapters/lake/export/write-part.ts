import { open } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import type { ExportedRevision } from "@/lib/adapters/lake/release-export";
import { REVISION_COLUMN } from "@/lib/adapters/lake/stack/stack-keys";
import { sha256OfFile } from "@/lib/base/disk";
import { explain, hasErrorCode } from "@/lib/base/errors";
import { countRows, entriesOf } from "@/lib/formats/parquet/column";
import { deflateBlock, roomIn, ZipWriter } from "@/lib/formats/zip/zip-writer";
import { countZip } from "./count-zip";
import { csvBlocks, csvHeader, type CsvBlock } from "./csv-blocks";
import type { FitJob, PartJob, RowBatch, RowSource, WrittenPart } from "./part";
import { rowsIn, type Span } from "./part-note";
import { foreignRows, limitTooSmall, unsoundPart, wrongRowCount } from "./refusals";

/**
 * Writes a zip of as many whole revisions as fit, and verifies it. Only a revision that is first in its part is cut,
 * so that replacing one seldom moves the bounds of other parts.
 */
export async function writePart(
  job: PartJob,
  path: string,
  source: RowSource,
  onRows: (rows: number) => void,
): Promise<WrittenPart> {
  const file = await open(path, "wx");
  let written: Omit<WrittenPart, "sha256">;
  try {
    const zip = new ZipWriter(file, job.csvName);
    const spans = await fill(zip, job, source, onRows);
    written = { spans, deflated: zip.entry.deflated, size: await zip.finish() };
  } finally {
    await file.close();
  }
  await verify(path, job, written.spans);
  return { ...written, sha256: await sha256OfFile(path) };
}

/** Whether `writePart` would find room for the whole revision. */
export async function fitsIn({ columns, revision, room }: FitJob, source: RowSource): Promise<boolean> {
  for await (const { bytes } of csvBlocks(checkedRows(source, revision, 0), namesOf({ columns }))) {
    room -= deflateBlock(bytes).length;
    if (room < 0) return false;
  }
  return true;
}

const namesOf = ({ columns }: Pick<PartJob, "columns">): string[] => columns.map(({ name }) => name);

async function fill(zip: ZipWriter, job: PartJob, source: RowSource, onRows: (rows: number) => void): Promise<Span[]> {
  const room = (): number => roomIn(job.maxPartBytes, job.csvName) - zip.entry.deflated;
  const header = csvHeader(namesOf(job));
  await zip.add(header, deflateBlock(header));

  const spans: Span[] = [];
  for (const revision of job.revisions) {
    const isFirst = spans.length === 0;
    const from = isFirst ? job.from : 0;
    const before = zip.entry;
    let rows = 0;
    for await (const block of csvBlocks(checkedRows(source, revision, from), namesOf(job))) {
      const taken = mostThatFit(block, room(), isFirst);
      if (taken) await zip.add(taken.bytes, taken.deflated);
      rows += taken?.rows ?? 0;
      onRows(rowsIn({ spans }) + rows);
      if (taken?.rows !== block.ends.length) break;
    }

    const isWhole = from + rows === revision.rows;
    if (!isWhole && !isFirst) {
      zip.entry = before;
      break;
    }
    if (rows === 0) throw limitTooSmall(job.maxPartBytes, revision.label);
    spans.push({ label: revision.label, from, rows, deflated: zip.entry.deflated - before.deflated });
    if (!isWhole) break;
  }
  return spans;
}

type Taken = { rows: number; bytes: Buffer; deflated: Buffer };

function mostThatFit(block: CsvBlock, room: number, mayCut: boolean): Taken | null {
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

async function* checkedRows(source: RowSource, revision: ExportedRevision, from: number): AsyncGenerator<RowBatch> {
  let rows = from;
  for await (const batch of source(revision, from)) {
    const labels = batch.columns.get(REVISION_COLUMN);
    const isOwn = labels ? entriesOf(labels).map((label) => label === revision.label) : [];
    if ((labels ? countRows(labels, isOwn) : 0) !== batch.rows) throw foreignRows(revision.label);
    rows += batch.rows;
    if (rows > revision.rows) throw wrongRowCount(revision, "more");
    yield batch;
  }
  if (rows < revision.rows) throw wrongRowCount(revision, "fewer");
}

async function verify(path: string, job: PartJob, spans: Span[]): Promise<void> {
  const header = namesOf(job);
  const runs = header.includes(REVISION_COLUMN)
    ? spans.map(({ label, rows }) => ({ value: label, rows }))
    : [{ value: null, rows: rowsIn({ spans }) }];
  const found = await countZip(path).catch((error: unknown) => {
    throw hasErrorCode(error, "ENOENT") ? error : unsoundPart(job.csvName, explain(error));
  });
  if (!isDeepStrictEqual(found, { header, runs })) throw unsoundPart(job.csvName, "Its header or row counts differ.");
}

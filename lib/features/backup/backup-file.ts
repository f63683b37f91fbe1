import { createReadStream, createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { parse } from "csv-parse";
import { stringify } from "csv-stringify";
import { z } from "zod";
import { CuratorError, explain } from "@/lib/base/errors";
import { installation } from "@/lib/core/db/settings";

// A backup is gzipped CSV of two columns: a table, and one of its rows as PostgreSQL spells it. The first line is the
// header. That needs no pg_dump, suits both kinds of database, and gzip's checksum shows a file that was cut or changed.

const MARK = "GLD Curator backup";
const MAX_ROW_LENGTH = 100_000_000;

const header = z.object({
  madeAt: z.iso.datetime(),
  migrations: z.array(z.string()).min(1),
  installation,
});
export type BackupHeader = z.infer<typeof header>;

export type BackupRow = [table: string, row: string];

export async function writeBackupFile(file: string, head: BackupHeader, rows: AsyncIterable<BackupRow>): Promise<void> {
  async function* lines(): AsyncGenerator<BackupRow> {
    yield [MARK, JSON.stringify(head)];
    yield* rows;
  }
  await pipeline(lines, stringify(), createGzip(), createWriteStream(file, { mode: 0o600, flush: true }));
}

async function* readLines(file: string): AsyncGenerator<BackupRow> {
  const parser = parse({ max_record_size: MAX_ROW_LENGTH });
  // A failure at any stage ends the parser with it.
  pipeline(createReadStream(file), createGunzip(), parser).catch(() => {});
  yield* parser;
}

export async function* readBackupRows(file: string): AsyncGenerator<BackupRow> {
  for await (const line of readLines(file)) if (line[0] !== MARK) yield line;
}

/** Reads to the end, so that a damaged file is refused before anything is changed. */
export async function examineBackupFile(file: string): Promise<BackupHeader> {
  try {
    let found: BackupHeader | undefined;
    for await (const [mark, text] of readLines(file)) {
      if (!found && mark !== MARK) break;
      found ??= header.parse(JSON.parse(text));
    }
    if (found) return found;
    throw new Error("it has no header");
  } catch (cause) {
    throw new CuratorError("NOT_A_BACKUP", {
      message: `${file} cannot be read as a backup (${explain(cause)}). Nothing was changed.`,
      nextStep: 'Give a complete file, as "gld-curator backup" wrote it.',
      cause,
    });
  }
}

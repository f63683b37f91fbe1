import { closeSync, fstatSync, openSync } from "node:fs";
import { endianness } from "node:os";
import { hasErrorCode, type Warning } from "@/lib/base/errors";
import { counted, listedBriefly } from "@/lib/base/format";
import { CellCoder, type Cells } from "./cell-coder";
import type { StataColumn } from "./column";
import { Cursor } from "./cursor";
import { FileHash } from "./file-hash";
import { readHeader, type Descriptor, type Header } from "./header";
import { LongStrings } from "./long-strings";
import { notStata, noVariables, unfinished } from "./refusals";
import { TextReader } from "./text";
import { toUtf8 } from "./to-utf8";
import { endsInZeros, hasRowOfZeros } from "./unwritten";
import { readValueLabels, type ValueLabels } from "./value-labels";

export type StataVariable = {
  name: string;
  type: StataColumn["type"];
  label: string;
  /** Such as `%td`. Dates stay the numbers that Stata stores. */
  format: string;
  valueLabels: ValueLabels | null;
};

type Stored = Descriptor & { type: Exclude<Descriptor["type"], "alias"> };

/** A .dta file of format 104 to 121. Opening it checks its whole structure; the rows are then streamed. */
export class StataFile {
  readonly rows: number;
  readonly label: string;
  readonly variables: StataVariable[];
  /** Tables that no variable uses, such as those of a second language. */
  readonly unusedValueLabels: Record<string, ValueLabels>;

  private readonly text = new TextReader();
  private readonly cursor: Cursor;
  private readonly header: Header;
  private readonly stored: Stored[];
  private readonly longStrings: LongStrings | null;
  /** No row of one can be all zeros: that is no country in the year 0, since a missing number is not stored as zero. */
  private readonly isSurvey: boolean;
  private readonly withLetteredMissing = new Set<string>();
  private hash: FileHash | null = null;

  /** `displayName` is what messages call the file. */
  static async read<T>(path: string, displayName: string, work: (file: StataFile) => T | Promise<T>): Promise<T> {
    if (endianness() !== "LE") throw new Error("Reading Stata files needs a little-endian processor.");
    const fd = openSync(path, "r");
    try {
      return await work(new StataFile(fd, displayName));
    } catch (error) {
      throw hasErrorCode(error, "DTA_DAMAGED", "DTA_NOT_STATA") && endsInZeros(fd) ? unfinished(displayName) : error;
    } finally {
      closeSync(fd);
    }
  }

  private constructor(fd: number, displayName: string) {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw notStata(displayName);
    this.cursor = new Cursor(fd, stats.size, displayName);
    this.header = readHeader(this.cursor, this.text);
    this.rows = this.header.rows;
    this.label = this.header.label;
    this.stored = this.header.descriptors.filter((variable): variable is Stored => variable.type !== "alias");
    if (this.stored.length === 0) throw noVariables(displayName);
    this.isSurvey = ["countrycode", "year"].every((key) => this.stored.some(({ name }) => name.toLowerCase() === key));

    const tables = readValueLabels(this.cursor, this.text, this.header);
    this.variables = this.stored.map(({ name, type, label, format, valueLabelName }) => ({
      name,
      type: type === "strL" ? "string" : type,
      label,
      format,
      valueLabels: tables.get(valueLabelName) ?? null,
    }));
    for (const { valueLabelName } of this.stored) tables.delete(valueLabelName);
    this.unusedValueLabels = Object.fromEntries(tables);

    const hasLongStrings = this.stored.some(({ type }) => type === "strL");
    this.longStrings = hasLongStrings ? new LongStrings(this.cursor, this.header) : null;
  }

  /**
   * One column for each variable, or for those at `places`. Their memory is reused, so a group is valid only until the
   * next is asked for.
   */
  *rowGroups(places?: readonly number[]): Generator<StataColumn[]> {
    const chosen = places?.map((place) => this.stored[place]!) ?? this.stored;
    const { rows, rowWidth } = this.header;
    const { groupRows, blockRows } = batchSizes(rows, rowWidth, this.stored.length);
    const coder = new CellCoder(chosen, { rowWidth, groupRows, blockRows });

    for (let start = 0; start < rows;) {
      const wanted = Math.min(groupRows, rows - start);
      let filled = 0;
      this.longStrings?.startGroup();
      while (filled < wanted) {
        const read = this.readBlock(coder.block, start + filled, Math.min(blockRows, wanted - filled));
        if (read === 0) break;
        coder.add(read, filled);
        filled += read;
      }
      yield coder.take(filled).map((cells, i) => this.decode(chosen[i]!, cells, coder));
      start += filled;
    }
  }

  /** Hashes the file while its row groups are read. Call what it returns afterwards, for the SHA-256. */
  startHash(): () => string {
    const hash = (this.hash = new FileHash(this.cursor));
    return () => hash.finish();
  }

  /** Complete once every row group has been read. */
  warnings(): Warning[] {
    const aliases = this.header.descriptors.filter(({ type }) => type === "alias").map(({ name }) => name);
    const lettered = this.stored.map(({ name }) => name).filter((name) => this.withLetteredMissing.has(name));
    const warnings: Warning[] = [];
    if (lettered.length > 0) {
      const message = `Lettered missing codes (.a to .z) became NULL, like any missing value, in ${some(lettered)}.`;
      warnings.push({ code: "lettered-missing", message });
    }
    const { cut, recoded } = this.text.faults;
    if (cut > 0) {
      const message = `The last letter of ${counted(cut, "text")} is cut short in the file, and became \uFFFD.`;
      warnings.push({ code: "cut-text", message });
    }
    if (recoded > 0) {
      const message = `Windows-1252 was assumed for ${counted(recoded, "text")} that could not be UTF-8.`;
      warnings.push({ code: "not-utf8", message });
    }
    if (aliases.length > 0) {
      const message = `Alias variables, whose values are in another file, were left out: ${some(aliases)}.`;
      warnings.push({ code: "alias-variables", message });
    }
    return warnings;
  }

  /** Says how many of these rows the row group has room for, which long strings can make fewer. */
  private readBlock(block: Uint8Array, firstRow: number, rows: number): number {
    const { rowsAt, rowWidth } = this.header;
    const [bytes, position] = [block.subarray(0, rows * rowWidth), rowsAt + firstRow * rowWidth];
    this.cursor.readInto(bytes, position);
    this.hash?.add(bytes, position);
    if (this.isSurvey && hasRowOfZeros(block, rows, rowWidth)) throw unfinished(this.cursor.fileName);
    return this.longStrings?.admit(block, rows) ?? rows;
  }

  private decode({ name, type }: Stored, cells: Cells, coder: CellCoder): StataColumn {
    if (type === "string" || type === "strL") {
      const texts = type === "strL" && this.longStrings ? this.longStrings.load(cells) : coder.asFixedStrings(cells);
      return toUtf8(texts, this.text.faults);
    }
    const { column, hasLetteredMissing } = coder.asNumbers(cells, type, this.header.format, this.cursor.littleEndian);
    if (hasLetteredMissing) this.withLetteredMissing.add(name);
    return column;
  }
}

/** A list of names that stays short however wide the file is. */
export const some = (names: readonly string[]): string => listedBriefly(names, 10);

/** Codes are 16 bits. */
const MAX_GROUP_ROWS = 65_280;
/** Of the file. If no cell repeats, a group is in memory about three times over: coded, encoded and compressed. */
const MAX_GROUP_BYTES = 40 << 20;
/** Each also costs a code and hash slots, however narrow it is. */
const MAX_GROUP_CELLS = 12_000_000;
/** A block is scanned once for each variable, so it should stay in the processor's cache. */
const BLOCK_BYTES = 256 << 10;
/** With fewer, moving from one variable's tables to the next costs more than the cells, even out of the cache. */
const MIN_BLOCK_ROWS = 128;

/** How many rows make a row group, and how many of them are read at a time. Wide files get fewer. */
function batchSizes(rows: number, rowWidth: number, variables: number): { groupRows: number; blockRows: number } {
  const most = Math.min(rows, MAX_GROUP_ROWS, MAX_GROUP_BYTES / rowWidth, MAX_GROUP_CELLS / variables);
  const groupRows = Math.max(1, Math.floor(most));
  return { groupRows, blockRows: Math.min(groupRows, Math.max(MIN_BLOCK_ROWS, Math.floor(BLOCK_BYTES / rowWidth))) };
}

import type { PinnedRevision, RevisionIdentity } from "@/lib/adapters/lake/lake";
import { digestOf } from "@/lib/base/digest";
import type { Dictionary } from "@/lib/core/dictionary/dictionary";
import type { Field } from "@/lib/formats/delta/snapshot";
import { columnOfEntries } from "@/lib/formats/parquet/column";
import { encodeColumn } from "@/lib/formats/parquet/encode-column";
import type { ParquetField } from "@/lib/formats/parquet/footer";
import { ParquetFile, type WrittenFile } from "@/lib/formats/parquet/parquet-file";
import { Caster, type CastFindings, type SourceGroup } from "./caster";
import { FOLDER_COLUMNS, folderValuesOf } from "./stack-keys";

/** A revision's rows in the stack's names and types, and what was learned on the way. */
export type AlignedFile = WrittenFile & CastFindings & { columns: string[]; planDigest: string };

const folderFields = FOLDER_COLUMNS.map((name): ParquetField => ({
  name,
  type: name === "year" ? "integer" : "string",
}));

/**
 * Writes the file that a stack holds for one revision. Columns that the survey lacks are left out, since Delta reads
 * them as NULL. The partition keys are written too, for readers of plain Parquet.
 */
export class Aligner {
  private readonly caster: Caster;
  private readonly file: ParquetFile;

  constructor(
    path: string,
    fields: readonly Field[],
    private readonly revision: RevisionIdentity,
    dictionary: Dictionary,
  ) {
    this.caster = new Caster(fields, revision, dictionary);
    this.file = new ParquetFile(path, [...folderFields, ...this.caster.plan.targets]);
  }

  /** The columns that `add` needs. */
  get sources(): Set<string> {
    return this.caster.sources;
  }

  add(rows: number, group: SourceGroup): void {
    const values = folderValuesOf(this.revision);
    const codes = new Uint16Array(rows);
    const constants = folderFields.map(({ name, type }) => encodeColumn(columnOfEntries(type, codes, [values[name]!])));
    const cast = this.caster.cast(group).map(({ column, encoded }) => encodeColumn(column, encoded));
    this.file.writeRowGroup([...constants, ...cast]);
  }

  finish(): AlignedFile {
    const { targets, digest: planDigest } = this.caster.plan;
    return { ...this.file.finish(), ...this.caster.findings(), columns: targets.map(({ name }) => name), planDigest };
  }
}

/** An aligned file may be used again for as long as this stays the same. */
export const cacheKeyOf = (revision: PinnedRevision, { digest }: Dictionary): string =>
  digestOf([folderValuesOf(revision), revision.table, revision.tableVersion, digest]);

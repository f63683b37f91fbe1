import { z } from "zod";
import type { LoadedRevision, PinnedRevision, TableDescription, TableVersion } from "@/lib/adapters/lake/lake";
import { REVISION_TAG } from "@/lib/adapters/lake/stack/revision-marks";
import type { Conversion } from "@/lib/adapters/lake/survey/conversion";
import { filesDamaged, notInTable } from "@/lib/adapters/lake/survey/refusals";
import { ORIGINAL_NAME, VALUE_LABELS, variableNameOf, variableOf } from "@/lib/adapters/lake/survey/survey-schema";
import { digestOf } from "@/lib/base/digest";
import { hasErrorCode, type CuratorError, type Warning } from "@/lib/base/errors";
import type { Content } from "@/lib/formats/delta/content";
import type { Field } from "@/lib/formats/delta/snapshot";
import type { DamageNotes } from "./damage-notes";
import type { DownloadRows } from "./download-rows";
import { jsonText } from "./history";
import type { LabelNotes } from "./label-notes";
import { digestOfContent, type Load, type ReplacedTable, type Version } from "./replaced-table";

const ABOUT = "gld.about";

/** What a retry needs in order to adopt a commit without reading the file, and SQL would not give it. */
const about = jsonText(
  z.object({
    warnings: z.array(z.object({ code: z.string(), message: z.string() })),
    /** Column, then variable. */
    renamed: z.array(z.tuple([z.string(), z.string()])),
    labelsDigest: z.string(),
  }),
);

const LABELS_NOT_KEPT: Warning = {
  code: "labels-not-kept",
  message: "The table's comments in Databricks differ from the file's variable labels. It may lack value labels too.",
};

const VALUE_LABELS_NOT_KEPT: Warning = {
  code: "value-labels-not-kept",
  message: "Databricks refused the value labels as too long, so the table has none. They are still in the Stata file.",
};

const labelOf = (load: Load | null): string | null => load?.properties[REVISION_TAG] ?? null;
const labelsDigestOf = (fields: readonly Field[]): string => digestOf(fields.map(({ metadata }) => metadata.comment));

/** A survey's table, in which each of our commits is one revision. */
export class SurveyTable {
  constructor(
    readonly replaced: ReplacedTable,
    private readonly damage: DamageNotes,
    private readonly labels: LabelNotes,
  ) {}

  /** The commit that last loaded the revision, if its rows can still be read. */
  async findLoaded(label: string): Promise<Load | null> {
    return this.readableIn(await this.replaced.versionsToWrite("all"), label);
  }

  /** Returns the commit that holds the conversion: a new one, or an earlier one of the same bytes. */
  async commit(label: string, conversion: Conversion, beforeCommit: () => Promise<void>): Promise<Load> {
    const content = contentOf(label, conversion);
    await this.labels.keep(label, conversion.definition.fields);
    const versions = await this.replaced.versionsToWrite("all");
    const earlier = await this.readableIn(versions, label);
    if (earlier?.digest !== digestOfContent(content)) {
      const options = { owner: label, isNew: versions.length === 0, beforeCommit };
      return this.replaced.replace(content, options).catch((error: unknown) => {
        // Unity Catalog limits a column's description, and does not document to what.
        if (!hasErrorCode(error, "DATABRICKS_TOO_LONG")) throw error;
        return this.replaced.replace(contentOf(label, withoutValueLabels(conversion)), options);
      });
    }
    await beforeCommit();
    return earlier;
  }

  /** Refuses a version that holds anything but this revision: stacking it would stack another version's rows. */
  async pinned(revision: PinnedRevision, versions?: readonly Version[]): Promise<Load> {
    versions ??= await this.replaced.versions();
    const load = versions.find(({ version }) => version === revision.tableVersion)?.load;
    if (load && labelOf(load) === revision.label) return load;
    await this.damage.add(revision.label);
    throw notInTable(this.replaced.table.name, revision);
  }

  /** Each with the name that it has in the Stata file, and with the value labels that were kept. */
  async fieldsOf(load: Load): Promise<Field[]> {
    const original = new Map(about.parse(load.properties[ABOUT]).renamed);
    const fields = (await this.replaced.table.fields(load.version)).map((field) => ({
      ...field,
      metadata: { ...field.metadata, [ORIGINAL_NAME]: original.get(field.name) ?? field.name },
    }));
    return this.labels.addTo(labelOf(load)!, fields);
  }

  /** The pinned revision's rows, as Parquet files in `dir`. */
  async download(
    revision: PinnedRevision,
    downloadRows: DownloadRows,
    dir: string,
  ): Promise<{ fields: Field[]; paths: string[]; rows: number }> {
    const load = await this.pinned(revision);
    const fields = await this.fieldsOf(load);
    const selection = { columns: fields, from: this.replaced.table.at(load.version) };
    const files = await downloadRows(selection, dir).catch(async (error: unknown) => {
      throw hasErrorCode(error, "DATABRICKS_FILES_GONE") ? await this.damaged(revision) : error;
    });
    if (files.reduce((sum, { rows }) => sum + rows, 0) !== load.rows) throw await this.damaged(revision);
    return { fields, paths: files.map(({ path }) => path), rows: load.rows };
  }

  /** As read back from the table. */
  async variablesOf(load: Load): Promise<Pick<LoadedRevision, "variables" | "warnings">> {
    const fields = await this.replaced.table.fields(load.version);
    const { warnings, labelsDigest } = about.parse(load.properties[ABOUT]);
    return {
      variables: fields.map(variableOf),
      warnings: labelsDigestOf(fields) === labelsDigest ? warnings : [...warnings, LABELS_NOT_KEPT],
    };
  }

  async assertReadable(revision: PinnedRevision): Promise<void> {
    const load = await this.pinned(revision);
    if (!(await this.replaced.isReadable(load))) throw await this.damaged(revision);
  }

  async restoreHead(revision: PinnedRevision): Promise<void> {
    const versions = await this.replaced.versionsToWrite("all");
    const load = await this.pinned(revision, versions);
    if (versions.at(-1)?.load === load) return;
    if (!(await this.replaced.isReadable(load))) throw await this.damaged(revision);
    const { table } = this.replaced;
    await table.write(`RESTORE TABLE ${table.sql} TO VERSION AS OF ${load.version}`);
  }

  async describe(): Promise<TableDescription> {
    const counts = new Map<number, number | null>();
    const versions: TableVersion[] = [];
    for (const { version, load } of await this.replaced.versions()) {
      // Many versions can hold the rows of one load.
      const source = load?.version ?? version;
      if (!counts.has(source)) counts.set(source, await this.replaced.table.countRows(source));
      const rows = counts.get(source) ?? null;
      versions.push({ version, label: labelOf(load), rows: rows ?? load?.rows ?? 0, filesPresent: rows !== null });
    }
    return { versions, head: versions.at(-1) ?? null };
  }

  /** Notes it for the daily job, and gives the error to throw. */
  async damaged({ label, tableVersion }: PinnedRevision): Promise<CuratorError> {
    await this.damage.add(label);
    return filesDamaged(this.replaced.table.name, tableVersion);
  }

  private async readableIn(versions: readonly Version[], label: string): Promise<Load | null> {
    const load = versions.findLast((one) => one.load?.version === one.version && labelOf(one.load) === label)?.load;
    return load && (await this.replaced.isReadable(load)) ? load : null;
  }
}

function withoutValueLabels({ definition, warnings, ...conversion }: Conversion): Conversion {
  const fields = definition.fields.map((one) => ({
    ...one,
    metadata: Object.fromEntries(Object.entries(one.metadata).filter(([key]) => key !== VALUE_LABELS)),
  }));
  return {
    ...conversion,
    definition: { ...definition, fields, properties: {} },
    warnings: [...warnings, VALUE_LABELS_NOT_KEPT],
  };
}

function contentOf(label: string, { definition, files, warnings }: Conversion): Content {
  const { fields, description, properties } = definition;
  const renamed = fields.flatMap((one) => (one.name === variableNameOf(one) ? [] : [[one.name, variableNameOf(one)]]));
  return {
    files,
    definition: {
      // Unused value labels can be megabytes, and the history repeats every property. They go with the first column.
      fields: fields.map((one, i) => (i === 0 ? { ...one, metadata: { ...one.metadata, ...properties } } : one)),
      description,
      properties: {
        [REVISION_TAG]: label,
        [ABOUT]: JSON.stringify({ warnings, renamed, labelsDigest: labelsDigestOf(fields) }),
      },
    },
  };
}

import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { storesFor } from "@/lib/adapters/lake/export/stored-parts";
import type { InScratch, Lake, LoadedRevision, PinnedRevision, WithStataFile } from "@/lib/adapters/lake/lake";
import { lakeThreads } from "@/lib/adapters/lake/lake-threads";
import type { AlignedFile } from "@/lib/adapters/lake/stack/aligner";
import { surveyVariableOf } from "@/lib/adapters/lake/survey/survey-schema";
import { checkedName, notAStack } from "@/lib/adapters/lake/table-names";
import { withScratch } from "@/lib/base/disk";
import type { AdapterState } from "@/lib/core/adapter-state";
import { dictionary as todaysDictionary, type Dictionary } from "@/lib/core/dictionary/dictionary";
import { openTables, stackTables } from "@/lib/core/names/table-names";
import type { DatabricksSettings } from "@/lib/core/settings/databricks";
import type { Stack } from "@/lib/core/surveys/stacks";
import { AlignedFiles } from "./aligned-files";
import { readCountryNames } from "./country-names";
import { DamageNotes } from "./damage-notes";
import { rowDownloader } from "./download-rows";
import { exportStack } from "./export-stack";
import { LabelNotes } from "./label-notes";
import { probe } from "./probe";
import { purge } from "./purge";
import { replaceSlot } from "./replace-slot";
import { ReplacedTable, type Load } from "./replaced-table";
import { StackTable } from "./stack-table";
import { Staging } from "./staging";
import { StoredExports } from "./stored-exports";
import { isAsReplaced, replaceWithoutHistory, writeSummary } from "./summary";
import { SurveyTable } from "./survey-table";
import { Table } from "./table";
import { tokenSource } from "./token";
import { Volume, volumeRootOf } from "./volume";
import { Warehouse } from "./warehouse";
import { Workspace, type Pause } from "./workspace";

type Options = { scratchDir: string; adapterState: AdapterState; dictionary?: Dictionary; pause?: Pause };

/** Tables in Unity Catalog. Nothing is kept on this machine between calls, so any worker can go on from any other. */
export function openDatabricksLake(settings: DatabricksSettings, options: Options): Lake {
  const { host, catalog, schema, openSchema, countryTable } = settings;
  const { adapterState, dictionary = todaysDictionary, pause = setTimeout } = options;
  const workspace = new Workspace(host, tokenSource(settings), pause);
  const warehouse = new Warehouse(workspace, settings.warehouseId, adapterState);
  const volume = new Volume(workspace, volumeRootOf(settings));
  const staging = new Staging(volume);
  const threads = lakeThreads();
  const downloadRows = rowDownloader(warehouse, threads);
  const inScratch: InScratch = (work) => withScratch(join(options.scratchDir, "lake-"), work);
  const damage = new DamageNotes(volume, inScratch);
  const labels = new LabelNotes(volume, inScratch, dictionary);

  function tableNamed(given: string): Table {
    const name = checkedName(given).toLowerCase();
    return new Table([catalog, openTables.includes(name) ? openSchema : schema, name], warehouse, adapterState);
  }
  const replacedTable = (name: string): ReplacedTable => new ReplacedTable(tableNamed(notAStack(name)), staging);
  const surveyTable = (name: string): SurveyTable => new SurveyTable(replacedTable(name), damage, labels);
  const stackNamed = (name: Stack): StackTable =>
    new StackTable(tableNamed(stackTables[name]), dictionary, name === "ouo");
  const alignedFiles = new AlignedFiles({ dictionary, volume, threads, downloadRows, surveyTable });
  const exported: Record<Stack, StoredExports> = {
    all: new StoredExports(volume, "exports/all", inScratch),
    ouo: new StoredExports(volume, "exports/ouo", inScratch),
  };

  /** For a revision that was loaded before the dictionary needed its labels. */
  async function learnLabels(revision: PinnedRevision, withFile: WithStataFile): Promise<void> {
    const table = surveyTable(revision.table);
    if (!labels.areLackingIn(await table.fieldsOf(await table.pinned(revision)))) return;
    await withFile(async (file) => labels.keep(revision.label, await threads.run("readFields", file)));
  }

  return {
    dictionary,
    loadRevision: (revision, source, { redo = false } = {}) =>
      inScratch(async (scratchDir) => {
        const table = surveyTable(revision.table);
        const pinnedTo = ({ version }: Load) => ({ ...revision, tableVersion: version });
        const earlier = redo ? null : await table.findLoaded(revision.label);
        const { localPath, displayName } = source;
        if (earlier) {
          await learnLabels(pinnedTo(earlier), (read) => read({ localPath, displayName }));
          await source.beforeCommit();
          return loaded(table, earlier, await alignedFiles.withLocalCopy(pinnedTo(earlier), scratchDir));
        }
        const input = { revision, dictionary, scratchDir, localPath, displayName };
        const { conversion, aligned } = source.converted ?? (await threads.run("ingest", input));
        const load = await table.commit(revision.label, conversion, () => source.beforeCommit());
        return loaded(table, load, await alignedFiles.keep(pinnedTo(load), aligned, scratchDir));
      }),
    restoreHead: async (revision) => surveyTable(revision.table).restoreHead(revision),
    async measureFit(revision, withFile) {
      if (withFile) await learnLabels(revision, withFile);
      return inScratch(async (scratchDir) => (await alignedFiles.realign(revision, scratchDir)).fit);
    },
    withSurveyFiles: (revision, read) =>
      inScratch(async (scratchDir) => {
        const { fields, ...files } = await surveyTable(revision.table).download(revision, downloadRows, scratchDir);
        return read({ ...files, variables: fields.map((field) => surveyVariableOf(field, false)) });
      }),
    stackContents: (stack) => stackNamed(stack).contents(),
    replaceSlot: (stack, slot, revisions, beforeCommit, lossesAccepted) =>
      inScratch((scratchDir) =>
        replaceSlot(stackNamed(stack), alignedFiles, { slot, revisions, scratchDir, beforeCommit, lossesAccepted }),
      ),
    purge: (name, allowed) => purge({ stack: stackNamed(name), exported: exported[name], volume, staging }, allowed),
    async countStackRows(stack) {
      const count = await stackNamed(stack).count(await exported[stack].count());
      const parts = await exported[stack].damagedParts();
      for (const label of parts.flatMap(({ labels }) => labels)) await damage.add(label);
      return { ...count, damagedFiles: [...count.damagedFiles, ...parts.map(({ folder }) => volume.locate(folder))] };
    },
    stackHead: (stack) => stackNamed(stack).head(),
    countRevisionRows: (stack, tableVersion) => stackNamed(stack).countRevisionRows(tableVersion),
    exportStack: (request, hooks) =>
      inScratch((scratchDir) => {
        const [stack, stores] = [stackNamed(request.source.stack), storesFor(request.stack, exported)];
        return exportStack(request, hooks, { stack, stores, threads, downloadRows, scratchDir });
      }),
    withLocalPart: (stack, id, read) => exported[stack].withLocalCopy(id, read),
    gatherExport: (stack, name, parts, texts) => exported[stack].gather(name, parts, texts),
    pruneExports: (stack, keptIds) => exported[stack].prune(keptIds),
    describeTable: async (table) =>
      new SurveyTable(new ReplacedTable(tableNamed(table), staging), damage, labels).describe(),
    noteDamage: (label) => damage.add(label),
    damagedAmong: (labels) => damage.among(labels),
    async repair(revision) {
      for (const exports of Object.values(exported)) {
        for (const { folder } of await exports.damagedParts(revision.label)) await volume.removeFolder(folder);
      }
      await surveyTable(revision.table).assertReadable(revision);
      await damage.remove(revision.label);
    },
    writeSummary: (name, columns, rows) =>
      inScratch((scratchDir) => writeSummary(replacedTable(name), name, columns, rows, scratchDir)),
    replaceWithoutHistory: (name, replacement) =>
      replaceWithoutHistory({ replaced: replacedTable(name), owner: name, staging, inScratch }, replacement),
    isAsReplaced: (name) => isAsReplaced(replacedTable(name)),
    readSummary: (name, columns) => replacedTable(name).read(columns),
    removeLeftovers: () => staging.removeLeftovers(),
    probe: () =>
      inScratch((scratchDir) => {
        const stacks = [stackNamed("all"), stackNamed("ouo")];
        return probe({ settings, workspace, warehouse, adapterState, volume, stacks, scratchDir });
      }),
    close: () => threads.close(),
    ...(countryTable && { countryNames: () => readCountryNames(warehouse, countryTable) }),
  };
}

async function loaded(table: SurveyTable, load: Load, aligned: AlignedFile): Promise<LoadedRevision> {
  const { rows, harmonization, householdLevel, fit } = aligned;
  return { tableVersion: load.version, rows, harmonization, householdLevel, fit, ...(await table.variablesOf(load)) };
}

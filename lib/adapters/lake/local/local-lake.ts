import { join } from "node:path";
import { storesFor } from "@/lib/adapters/lake/export/stored-parts";
import { EXPORTS_FOLDER } from "@/lib/adapters/lake/export/layout";
import type { InScratch, Lake, LoadedRevision } from "@/lib/adapters/lake/lake";
import { lakeThreads } from "@/lib/adapters/lake/lake-threads";
import type { AlignedFile } from "@/lib/adapters/lake/stack/aligner";
import { unrepairable } from "@/lib/adapters/lake/stack/refusals";
import { surveyVariableOf, variableOf } from "@/lib/adapters/lake/survey/survey-schema";
import { checkedName, notAStack } from "@/lib/adapters/lake/table-names";
import { withScratch } from "@/lib/base/disk";
import { dictionary as todaysDictionary, type Dictionary } from "@/lib/core/dictionary/dictionary";
import { stackTables } from "@/lib/core/names/table-names";
import { lakeDirIn, stagingDirIn } from "@/lib/core/settings/data-folder";
import { scratchDirIn } from "@/lib/core/settings/settings";
import type { Stack } from "@/lib/core/surveys/stacks";
import { DeltaTable } from "@/lib/formats/delta/delta-table";
import { fieldsOf, filesOf, rowsOf, type Snapshot } from "@/lib/formats/delta/snapshot";
import { AlignedFiles } from "./aligned-files";
import { CheckedFiles } from "./checked-files";
import { removeDamagedExports } from "./count-exports";
import { countStack } from "./count-stack";
import { DamageNotes } from "./damage-notes";
import { ExportFolder } from "./export-folder";
import { exportStack } from "./export-stack";
import { removeLeftovers } from "./leftovers";
import { probe } from "./probe";
import { purge } from "./purge";
import { purgeExports, removeExportsOf } from "./purge-exports";
import { StackTable } from "./stack-table";
import { countRevisionRows, stackHead } from "./stack-version";
import { isAsReplaced, readSummary, replaceWithoutHistory, writeSummary } from "./summary";
import { SurveyTable, warningsOf } from "./survey-table";

/** Delta tables in `<dataDir>/lake`. Touches nothing until it is used. */
export function openLocalLake(dataDir: string, dictionary: Dictionary = todaysDictionary): Lake {
  const lakeDir = lakeDirIn(dataDir);
  const threads = lakeThreads();
  const tableNamed = (name: string): DeltaTable => new DeltaTable(join(lakeDir, checkedName(name)));
  const damage = new DamageNotes(join(lakeDir, "_damaged"));
  const surveyTable = (name: string): SurveyTable => new SurveyTable(tableNamed(notAStack(name)), damage);
  const alignedFiles = new AlignedFiles(
    join(dataDir, "cache"),
    stagingDirIn(dataDir),
    dictionary,
    threads,
    surveyTable,
  );
  const inScratch: InScratch = (work) => withScratch(join(scratchDirIn(dataDir), "lake-"), work);
  function openStack(stack: Stack): StackTable {
    const table = tableNamed(stackTables[stack]);
    const files = new CheckedFiles(table, stack === "ouo", {
      alignedFiles,
      damage,
      threads,
      inScratch,
      async removeExportsOf(label) {
        for (const { dir } of Object.values(exported)) await removeExportsOf(dir, label);
      },
    });
    return new StackTable(table, files, alignedFiles);
  }
  // These live as long as the lake, and so remember their logs. A survey table's log is a few commits.
  const stacks: Record<Stack, StackTable> = { all: openStack("all"), ouo: openStack("ouo") };
  const exported: Record<Stack, ExportFolder> = {
    all: new ExportFolder(join(lakeDir, EXPORTS_FOLDER, "all")),
    ouo: new ExportFolder(join(lakeDir, EXPORTS_FOLDER, "ouo")),
  };

  return {
    dictionary,
    loadRevision: (revision, source, { redo = false } = {}) =>
      inScratch(async (scratchDir) => {
        const table = surveyTable(revision.table);
        const earlier = redo ? null : await table.findLoaded(revision.label);
        if (earlier) {
          await source.beforeCommit();
          return loaded(
            earlier,
            await alignedFiles.withLocalCopy({ ...revision, tableVersion: earlier.version }, scratchDir),
          );
        }
        const { localPath, displayName } = source;
        const input = { revision, dictionary, scratchDir, localPath, displayName };
        const { conversion, aligned } = source.converted ?? (await threads.run("ingest", input));
        await source.beforeCommit();
        const snapshot = await table.commit(revision.label, conversion);
        await alignedFiles.keep({ ...revision, tableVersion: snapshot.version }, aligned);
        return loaded(snapshot, aligned);
      }),
    restoreHead: async (revision) => surveyTable(revision.table).restoreHead(revision),
    measureFit: (revision) => inScratch(async (scratchDir) => (await alignedFiles.realign(revision, scratchDir)).fit),
    async withSurveyFiles(revision, read) {
      const table = surveyTable(revision.table);
      const snapshot = await table.pinned(revision);
      return read({
        rows: filesOf(snapshot).reduce((sum, file) => sum + rowsOf(file), 0),
        variables: fieldsOf(snapshot).map((field) => surveyVariableOf(field, true)),
        paths: await table.readablePaths(revision.label, snapshot),
      });
    },
    stackContents: (stack) => stacks[stack].contents(),
    replaceSlot: (stack, slot, revisions, beforeCommit, lossesAccepted) =>
      inScratch((scratchDir) =>
        stacks[stack].replaceSlot({ slot, revisions, scratchDir, beforeCommit, lossesAccepted }),
      ),
    purge: async (stack, allowedLabels) =>
      (await purge(stacks[stack].table, allowedLabels)) + (await purgeExports(exported[stack].dir, allowedLabels)),
    countStackRows: (stack) => countStack(stacks[stack], exported[stack], damage, threads),
    stackHead: (stack) => stackHead(stacks[stack], damage),
    countRevisionRows: (stack, tableVersion) => countRevisionRows(stacks[stack], tableVersion, threads),
    exportStack: (request, hooks) =>
      inScratch((scratchDir) => {
        const [stack, stores] = [stacks[request.source.stack], storesFor(request.stack, exported)];
        return exportStack(request, hooks, { stack, stores, threads, scratchDir });
      }),
    withLocalPart: (stack, id, read) => exported[stack].withLocalCopy(id, read),
    gatherExport: (stack, name, parts, texts) => exported[stack].gather(name, parts, texts),
    pruneExports: (stack, keptIds) => exported[stack].prune(keptIds),
    describeTable: async (table) => new SurveyTable(tableNamed(table), damage).describe(),
    noteDamage: (label) => damage.add(label),
    damagedAmong: (labels) => damage.among(labels),
    async repair(revision) {
      for (const exports of Object.values(exported)) await removeDamagedExports(exports, revision.label, threads);
      const repaired = [await stacks.all.files.repair(revision), await stacks.ouo.files.repair(revision)];
      const table = surveyTable(revision.table);
      await table.readablePaths(revision.label, await table.pinned(revision));
      if (repaired.includes(false)) throw unrepairable(revision.label);
      await damage.remove(revision.label);
    },
    writeSummary: (table, columns, rows) =>
      inScratch((scratchDir) => writeSummary(tableNamed(notAStack(table)), columns, rows, scratchDir)),
    replaceWithoutHistory: (table, replacement) =>
      replaceWithoutHistory(tableNamed(notAStack(table)), replacement, inScratch),
    isAsReplaced: (table) => isAsReplaced(tableNamed(notAStack(table))),
    readSummary: (table, columns) => readSummary(tableNamed(notAStack(table)), columns),
    removeLeftovers: () => removeLeftovers(lakeDir, [stacks.all.table, stacks.ouo.table]),
    probe: () => probe(lakeDir, [stacks.all.table, stacks.ouo.table]),
    close: () => threads.close(),
  };
}

const loaded = (snapshot: Snapshot, { rows, harmonization, householdLevel, fit }: AlignedFile): LoadedRevision => ({
  tableVersion: snapshot.version,
  rows,
  variables: fieldsOf(snapshot).map(variableOf),
  harmonization,
  householdLevel,
  fit,
  warnings: warningsOf(snapshot),
});

import type { z } from "zod";
import { acceptDepositFolder } from "./accept-deposit-folder";
import { approveClean, approveVersions } from "./approve-versions";
import { checkConnections } from "./check-connections";
import { approveRoutineSlots, approveSlots, overrideSlot, pickSurvey } from "./decide-slots";
import { chooseFile, chooseForSuperseded, discardDraft, prepareDrafts } from "./drafts";
import {
  checkCatalog,
  dismissFolder,
  dismissRun,
  redoStage,
  retryRun,
  runDailyJob,
  runMonthlyJob,
  setSchedule,
} from "./jobs";
import { removeMetadataColumn, removeMetadataRow, saveMetadata } from "./metadata";
import { overwriteStudy, publish, publishMany, withdraw } from "./publish";
import {
  refreshDocumentationLinks,
  saveRecordSettings,
  setCountryName,
  setDocumentationLinks,
} from "./record-settings";
import { redraftTooOpen } from "./redraft-too-open";
import { prepareRelease, rebuildRelease, setPartSize, setReleaseNote } from "./releases";
import { confirmRestore } from "./restoring/hold";
import { endRestriction, restrict } from "./restrict";
import { returnPublication, signOff, signOffMany } from "./sign-off";
import { adoptTables, takeOver } from "./takeover";
import { liftWithholding, withhold } from "./withhold";
import { assign, comment, returnVersion, waiveCheck } from "./work-together";

/** Everything that a person can do from a page. */
export const commands = {
  approveVersions,
  approveClean,
  returnVersion,
  restrict,
  endRestriction,
  withhold,
  liftWithholding,
  approveSlots,
  approveRoutineSlots,
  pickSurvey,
  overrideSlot,
  prepareDrafts,
  redraftTooOpen,
  chooseFile,
  chooseForSuperseded,
  discardDraft,
  prepareRelease,
  setReleaseNote,
  rebuildRelease,
  setPartSize,
  signOff,
  signOffMany,
  returnPublication,
  publish,
  publishMany,
  overwriteStudy,
  withdraw,
  acceptDepositFolder,
  comment,
  waiveCheck,
  assign,
  saveMetadata,
  removeMetadataRow,
  removeMetadataColumn,
  saveRecordSettings,
  setCountryName,
  setDocumentationLinks,
  refreshDocumentationLinks,
  dismissFolder,
  runDailyJob,
  runMonthlyJob,
  checkCatalog,
  retryRun,
  dismissRun,
  redoStage,
  setSchedule,
  takeOver,
  adoptTables,
  checkConnections,
  confirmRestore,
};

export type CommandName = keyof typeof commands;
export type InputOf<Name extends CommandName> = z.input<(typeof commands)[Name]["input"]>;
export type ResultOf<Name extends CommandName> = Awaited<ReturnType<(typeof commands)[Name]["apply"]>>;

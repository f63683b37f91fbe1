import type { z } from "zod";
import { approveClean, approveVersions } from "./approve-versions";
import { approveRoutineSlots, approveSlots, overrideSlot, pickSurvey } from "./decide-slots";
import { dismissFolder, redoStage, retryRun, runDailyJob, setDailySchedule } from "./jobs";
import { removeMetadataColumn, removeMetadataRow, saveMetadata } from "./metadata";
import { chooseFile, discardDraft, prepareDrafts, publish, returnPublication, signOff, withdraw } from "./publications";
import {
  refreshDocumentationLinks,
  saveRecordSettings,
  setCountryName,
  setDocumentationLinks,
} from "./record-settings";
import { restrict } from "./restrict";
import { liftWithholding, withhold } from "./withhold";
import { assign, comment, returnVersion, waiveCheck } from "./work-together";

/** Everything that a person can do from a page. */
export const commands = {
  approveVersions,
  approveClean,
  returnVersion,
  restrict,
  withhold,
  liftWithholding,
  approveSlots,
  approveRoutineSlots,
  pickSurvey,
  overrideSlot,
  prepareDrafts,
  chooseFile,
  discardDraft,
  signOff,
  returnPublication,
  publish,
  withdraw,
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
  retryRun,
  redoStage,
  setDailySchedule,
};

export type CommandName = keyof typeof commands;
export type InputOf<Name extends CommandName> = z.input<(typeof commands)[Name]["input"]>;
export type ResultOf<Name extends CommandName> = Awaited<ReturnType<(typeof commands)[Name]["apply"]>>;

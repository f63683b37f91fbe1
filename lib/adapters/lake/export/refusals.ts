import type { ExportedRevision, ExportRequest } from "@/lib/adapters/lake/release-export";
import { CuratorError, refusal } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { stackTables } from "@/lib/core/names/table-names";

const VERIFY = "Run gld-curator verify to see what is wrong with the stack.";

export const invalidExport = (fault: string): CuratorError =>
  refusal("EXPORT_INVALID", `${fault} Nothing was exported.`, "Report this as a fault of GLD Curator.");

export const limitTooSmall = (maxPartBytes: number, label: string): CuratorError =>
  refusal(
    "EXPORT_LIMIT_TOO_SMALL",
    `A part of ${counted(maxPartBytes, "byte")} has no room for the header and the next row of ${label}.`,
    "Raise the size limit of a release's parts.",
  );

export const notInStack = (label: string, { stack, tableVersion }: ExportRequest["source"]): CuratorError =>
  refusal(
    "EXPORT_NOT_STACKED",
    `Version ${tableVersion} of ${stackTables[stack]} does not hold ${label} in its slot. Nothing was exported.`,
    "Draft a new release.",
  );

export const foreignRows = (label: string): CuratorError =>
  refusal("EXPORT_FOREIGN_ROWS", `The rows of ${label} include rows of another revision. The export stopped.`, VERIFY);

export const wrongRowCount = ({ label, rows }: ExportedRevision, found: "more" | "fewer"): CuratorError =>
  refusal(
    "EXPORT_ROWS_DIFFER",
    `The release lists ${counted(rows, "row")} of ${label}, but the stack holds ${found}. The export stopped.`,
    VERIFY,
  );

export const retypedColumn = (name: string, asked: string, found: string): CuratorError =>
  refusal(
    "EXPORT_COLUMN_RETYPED",
    `The release lists ${name} as ${asked}, but that version of the stack holds it as ${found}. Nothing was exported.`,
    "Draft a new release.",
  );

export const unsoundPart = (entryName: string, fault: string): CuratorError =>
  new CuratorError("EXPORT_UNSOUND", {
    message: `${entryName} was different when it was read back, so it was not kept. ${fault}`,
    nextStep: "Try again. If it happens again, check the disk.",
    transient: true,
  });

export const exportGone = (): CuratorError =>
  new CuratorError("EXPORT_GONE", {
    message: "A part of the export has been purged, removed or damaged.",
    nextStep: "Export the release again.",
  });

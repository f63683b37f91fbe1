import { CuratorError } from "@/lib/base/errors";
import { listed } from "@/lib/base/format";
import { fieldsOf, type Protocol, type Snapshot } from "./snapshot";

export const PROTOCOL: Protocol = { minReaderVersion: 1, minWriterVersion: 2 };

/**
 * Another engine can raise a table's protocol or add rules to it at any time, and a writer that ignored them could
 * bring deleted rows back. So this is asked before every change.
 */
export function assertWritable(table: string, head: Snapshot): void {
  const obstacle = obstacleIn(head);
  if (obstacle === null) return;
  throw new CuratorError("DELTA_UNSUPPORTED", {
    message: `Table ${table} ${obstacle}, which GLD Curator does not support. The table was not changed.`,
    nextStep: "Undo that with the tool that did it, or move the table's folder away so that it is built again.",
  });
}

function obstacleIn(head: Snapshot): string | null {
  const { minReaderVersion, minWriterVersion, readerFeatures, writerFeatures } = head.protocol;
  if (minReaderVersion > PROTOCOL.minReaderVersion || minWriterVersion > PROTOCOL.minWriterVersion) {
    const features = [...new Set([...(readerFeatures ?? []), ...(writerFeatures ?? [])])];
    const named = features.length > 0 ? ` with ${listed(features)}` : "";
    return `needs Delta reader ${minReaderVersion} and writer ${minWriterVersion}${named}`;
  }
  if (head.metadata.configuration["delta.appendOnly"]?.toLowerCase() === "true") return "is append-only";
  const constrained = fieldsOf(head).find(({ nullable, metadata }) => !nullable || "delta.invariants" in metadata);
  return constrained ? `has a constraint on column ${constrained.name}` : null;
}

import type { ReactNode } from "react";
import type { ReviewProps } from "@/app/_review/review-props";
import { CopyButton } from "@/app/_ui/copy-button";
import { Facts, Note, Section } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { Tag } from "@/app/_ui/status";
import { Identifier, Time } from "@/app/_ui/text";
import { formatBytes, formatNumber } from "@/lib/base/format";

export function FilesTab({ review: { survey, version, files, readmes } }: ReviewProps): ReactNode {
  const { path, dataPath, programPath, revisions } = version.row;
  const takenAs = (file: string): string | false =>
    (file === dataPath && "Data") ||
    (file === programPath && "Program") ||
    (readmes.some((readme) => readme.path === file) && "README");

  return (
    <>
      <Facts
        facts={[
          ["Folder", <Identifier key="name">{path}</Identifier>],
          ["Survey table", <Identifier key="name">{survey.id}</Identifier>],
          ["Slot", <Identifier key="name">{survey.slotId}</Identifier>],
        ]}
      />
      <Section title="Revisions of its data file">
        {revisions.length === 0 ? (
          <Note>None has been ingested.</Note>
        ) : (
          <PlainTable
            label="Revisions"
            columns={[
              "SHA-256",
              { title: "Table version", number: true },
              { title: "Rows", number: true },
              { title: "Size", number: true },
              "Ingested",
              "Approved by",
            ]}
            rows={revisions.toReversed().map((revision) => [
              <span key="hash" className="flex items-center gap-1">
                <span className="font-mono">{revision.sha256.slice(0, 12)}</span>
                <CopyButton text={revision.sha256} what="whole hash" />
                {revision.id === version.current?.id && <Tag>Latest</Tag>}
              </span>,
              revision.tableVersion,
              formatNumber(revision.rows),
              formatBytes(Number(revision.size)),
              <Time key="at" at={revision.ingestedAt} />,
              revision.approvedBy,
            ])}
          />
        )}
      </Section>
      <Section title="In its folder">
        <PlainTable
          label="Files"
          columns={["File", "Used as", { title: "Size", number: true }]}
          rows={files.map((file) => [
            <Identifier key="name">{file.path.slice(path.length + 1)}</Identifier>,
            takenAs(file.path),
            formatBytes(file.size),
          ])}
        />
      </Section>
    </>
  );
}

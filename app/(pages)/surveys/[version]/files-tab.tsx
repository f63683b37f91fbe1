
import type { ReactNode } from "react";
import type { ReviewProps } from "@/app/_review/review-props";
import { Facts, Note, Section } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { Tag } from "@/app/_ui/status";
import { formatBytes, formatNumber, formatTime } from "@/lib/text/format";

export function FilesTab({ review: { survey, version, files, readmes } }: ReviewProps): ReactNode {
  const { path, dataPath, programPath, revisions } = version.row;
  const takenAs = (file: string): string | false =>
    (file === dataPath && "Data") ||
    (file === programPath && "Program") ||
    (readmes.some((readme) => readme.path === file) && "README");
  const mono = (text: string): ReactNode => <span className="identifier">{text}</span>;
  return (
    <>
      <Facts
        facts={[
          ["Folder", mono(path)],
          ["Survey table", mono(survey.id)],
          ["Slot", mono(survey.slotId)],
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
              <>
                {mono(revision.sha256)} {revision.id === version.current?.id && <Tag>Latest</Tag>}
              </>,
              revision.tableVersion,
              formatNumber(revision.rows),
              formatBytes(Number(revision.size)),
              formatTime(revision.ingestedAt),
              revision.approvedBy,
            ])}
          />
        )}
      </Section>
      <Section title="In its folder">
        <PlainTable
          label="Files"
          columns={["File", "Taken as", { title: "Size", number: true }]}
          rows={files.map((file) => [
            mono(file.path.slice(path.length + 1)),
            takenAs(file.path),
            formatBytes(file.size),
          ])}
        />
      </Section>
    </>
  );
}

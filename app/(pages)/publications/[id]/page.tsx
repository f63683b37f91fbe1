import { Download } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { PublicationActions, PublicationAlerts, PublicationPeople, SignedFacts } from "@/app/_review/publication-state";
import { visit, type PageProps } from "@/app/_server/visit";
import { Note, PageHeader, PlainTable, Section, Tabs } from "@/app/_ui/layout";
import { VersionLink } from "@/app/_ui/link";
import { stageLooks } from "@/app/_ui/looks";
import { Callout, StatusOf } from "@/app/_ui/status";
import { counted, formatBytes } from "@/lib/text/format";
import { idParam } from "@/lib/views/filters";
import { describePublication, type PublicationDetail } from "@/lib/views/publications";

export const metadata: Metadata = { title: "Publication" };

export default async function PublicationPage({ params, searchParams }: PageProps<{ id: string }>): Promise<ReactNode> {
  const caller = await visit();
  const { db, destination } = caller;
  const publication = (await describePublication(db, idParam.parse((await params).id))) ?? notFound();
  const { id, idno, name, stage, record, files, leftOut } = publication;
  const showsFiles = (await searchParams).view === "files";
  const props = { publication, destination };

  return (
    <>
      <PageHeader
        title={<span className="font-mono">{idno}</span>}
        summary={
          <>
            <span role="status">
              <StatusOf look={stageLooks(destination)[stage]} />
            </span>
            <VersionLink name={name} />
          </>
        }
      >
        <PublicationActions publication={publication} visit={caller} />
      </PageHeader>
      <Tabs
        label="Views of this publication"
        tabs={[
          { title: "JSON record", href: `/publications/${id}`, isCurrent: !showsFiles },
          { title: "Files", href: `/publications/${id}?view=files`, isCurrent: showsFiles, count: files.length },
        ]}
      />
      <div className="flex min-h-0 grow flex-col-reverse lg:flex-row">
        <section
          aria-label={showsFiles ? "Files" : "Record"}
          tabIndex={0}
          className="flex min-w-0 grow flex-col gap-4 overflow-y-auto px-6 py-4 -outline-offset-2"
        >
          {record === null && <Note>The record and the files appear here once the draft is prepared.</Note>}
          {record !== null && showsFiles && <Files publication={publication} />}
          {record !== null && !showsFiles && (
            <>
              <div className="flex items-center justify-between gap-4">
                <Note>The exact text that the catalog receives.</Note>
                <a download href={`/publications/${id}/record`} className="button font-normal">
                  <Download size={14} aria-hidden /> Download JSON
                </a>
              </div>
              <Json text={record} />
            </>
          )}
        </section>
        <section
          aria-label="What is signed"
          tabIndex={0}
          className="flex shrink-0 flex-col gap-5 overflow-y-auto p-5 -outline-offset-2 max-lg:border-b lg:w-96 lg:border-l"
        >
          <PublicationAlerts {...props} />
          {leftOut.length > 0 && (
            <Callout tone="neutral">
              {counted(leftOut.length, "file is", "files are")} left out. The Files tab says which, and why.
            </Callout>
          )}
          <Section title="What a sign-off covers">
            <SignedFacts {...props} />
          </Section>
          <Section title="Who did what">
            <PublicationPeople {...props} />
          </Section>
        </section>
      </div>
    </>
  );
}

/** Keys are greyed so that the values can be read, and long lines wrap under their own indent. */
const Json = ({ text }: { text: string }): ReactNode => (
  <pre
    data-testid="record"
    className="rounded-md border bg-wash p-3 font-mono text-sm whitespace-pre-wrap wrap-anywhere"
  >
    {text
      .trimEnd()
      .split("\n")
      .map((line, index) => {
        const [, indent = "", key, rest] = /^( *)("[^"]*": )?(.*)$/s.exec(line) ?? [];
        return (
          <span
            key={index}
            className="block"
            style={{ paddingLeft: `${indent.length + 2}ch`, textIndent: `-${indent.length + 2}ch` }}
          >
            {indent}
            <span className="text-muted">{key}</span>
            {rest}
            {"\n"}
          </span>
        );
      })}
  </pre>
);

function Files({ publication: { files, leftOut, name } }: { publication: PublicationDetail }): ReactNode {
  const inFolder = (path: string): string => path.split(`${name}/`).at(-1) ?? path;
  return (
    <>
      <PlainTable
        label="Files to send"
        columns={["File", "Type", "Open to", { title: "Size", number: true }]}
        rows={files.map(({ fileName, title, type, size, sha256, sources }) => [
          <div key="file" className="py-1">
            <span className="identifier">{fileName}</span>
            <span className="block text-xs text-muted">
              {title}. SHA-256 <span className="font-mono">{sha256.slice(0, 12)}</span>
            </span>
            <span className="block text-xs whitespace-pre-line text-muted wrap-anywhere">
              {sources.map((path) => `From ${inFolder(path)}`).join("\n")}
            </span>
          </div>,
          <span key="type" className="font-mono">
            {type}
          </span>,
          type === "dat/micro" ? "Licensed users" : "Anyone",
          formatBytes(size),
        ])}
      />
      {leftOut.length > 0 && (
        <Section title="Left out">
          <PlainTable
            label="Files left out"
            columns={["File", "Why"]}
            rows={leftOut.map(({ path, reason }) => [
              <span key="path" className="identifier">
                {inFolder(path)}
              </span>,
              reason,
            ])}
          />
        </Section>
      )}
    </>
  );
}

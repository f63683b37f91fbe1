import type { ReactNode } from "react";
import { ChangeNote, ChangeTable, ComparedWith } from "@/app/_review/changes";
import { CheckCounts, CheckTable, NoProfile } from "@/app/_review/checks";
import { Facts, Note, PlainTable, Section } from "@/app/_ui/layout";
import { Pager, SelectFilter, TextFilter } from "@/app/_ui/list-controls";
import { checkLooks, optionsOf } from "@/app/_ui/looks";
import { Callout, Status, Tag } from "@/app/_ui/status";
import type { Tx } from "@/lib/db/client";
import type { VariableProfile } from "@/lib/findings/profile";
import type { Actor } from "@/lib/rules/roles";
import { counted, formatBytes, formatFigure, formatNumber, formatShare, formatTime } from "@/lib/text/format";
import { groupBy } from "@/lib/text/group-by";
import { windowOf } from "@/lib/views/filters";
import { describeIndicators, formatIndicator } from "@/lib/views/findings";
import { comparableVersions, compareVersion, type VersionReview } from "@/lib/views/version-review";

export type TabProps = { db: Tx; review: VersionReview; actor: Actor };

export async function ChangesTab({ db, review, actor, against }: TabProps & { against: string }): Promise<ReactNode> {
  if (!review.profile) return <NoProfile review={review} actor={actor} />;
  const [comparison, suggestions] = await Promise.all([
    compareVersion(db, review, against),
    comparableVersions(db, review),
  ]);
  const indicators = describeIndicators(review.profile.indicators);

  return (
    <>
      <div className="flex flex-wrap items-center gap-3">
        <TextFilter
          first
          name="against"
          label="Compare with another version"
          width="w-96 font-mono placeholder:font-sans"
          suggestions={suggestions}
        />
        {comparison && <ComparedWith comparison={comparison} />}
      </div>
      {!comparison && against && (
        <Callout tone="attention">
          There is no profiled version named {against}. Choose one from the list, or paste a full name.
        </Callout>
      )}
      {!comparison && !against && (
        <Note>There is no earlier version or survey. Name any other version to compare it with.</Note>
      )}
      <div className="grid gap-x-10 gap-y-6 xl:grid-cols-[3fr_2fr]">
        {comparison && (
          <Section title="Changes, largest first">
            <ChangeTable changes={comparison.changes} />
            {comparison.unchanged.length > 0 && (
              <details className="text-sm">
                <summary className="min-h-6">{counted(comparison.unchanged.length, "variable")} unchanged</summary>
                <p className="font-mono text-muted">{comparison.unchanged.join(", ")}</p>
              </details>
            )}
          </Section>
        )}
        <div className="flex min-w-0 flex-col gap-6">
          <Section title="What its authors say">
            <ChangeNote review={review} />
          </Section>
          <Section title="Headline figures, weighted">
            <PlainTable
              label="Headline figures"
              columns={[
                "Figure",
                ...(comparison ? [{ title: "Before", number: true }] : []),
                { title: "This version", number: true },
              ]}
              rows={indicators.map(({ id, title, text }) => [
                title,
                ...(comparison ? [formatIndicator(id, comparison.before.indicators[id])] : []),
                text,
              ])}
            />
          </Section>
        </div>
      </div>
    </>
  );
}

export function ChecksTab({ review, actor, result }: TabProps & { result: string }): ReactNode {
  const blocking = review.objections[review.version.parsed ?? "Official Use"];
  const shown = review.checks.filter((check) => !(result in checkLooks) || check.result === result);
  return (
    <>
      <Section title="Blocking">
        {blocking.length === 0 && review.version.current && <Status tone="done">Nothing blocks its approval</Status>}
        {!review.version.current && <Status tone="neutral">Not checked</Status>}
        {blocking.map(({ message }) => (
          <Callout key={message} tone={review.standing === "approved" ? "neutral" : "attention"}>
            {message}{" "}
            {review.standing === "approved" &&
              review.version.current?.approval?.reason &&
              `It was approved with a reason: ${review.version.current.approval.reason}`}
          </Callout>
        ))}
      </Section>
      <Section title="Advisory: the GLD team's quality checks">
        {review.profile ? (
          <div className="flex flex-wrap items-center gap-4">
            <SelectFilter first name="result" label="Result" any="Any result" options={optionsOf(checkLooks)} />
            <CheckCounts checks={review.checks} />
          </div>
        ) : (
          <NoProfile review={review} actor={actor} />
        )}
      </Section>
      {[
        ...groupBy(shown, (check) =>
          check.result === "flagged" || check.result === "waived" ? "To look at" : check.block,
        ),
      ].map(([block, checks]) => (
        <Section key={block} title={block}>
          <CheckTable label={block} review={review} actor={actor} checks={checks} />
        </Section>
      ))}
    </>
  );
}

function Frequencies({ frequencies }: Pick<VariableProfile, "frequencies">): ReactNode {
  if (!frequencies?.length) return null;
  const total = frequencies.reduce((sum, { count }) => sum + count, 0);
  const lines = frequencies.map(
    ({ value, label, count }) =>
      `${value}${label ? ` ${label}` : ""}: ${formatNumber(count)} (${formatShare(count / total)})`,
  );
  if (lines.length === 1) return lines[0];
  return (
    <details>
      <summary className="min-h-6">{counted(lines.length, "value")}</summary>
      <p className="whitespace-pre-line tabular-nums">{lines.join("\n")}</p>
    </details>
  );
}

export function VariablesTab({ review, actor, q, page: wanted }: TabProps & { q: string; page: number }): ReactNode {
  if (!review.profile) return <NoProfile review={review} actor={actor} />;
  const variables = review.profile.variables.filter(({ name, label }) =>
    `${name} ${label}`.toLowerCase().includes(q.toLowerCase()),
  );
  const { page, skip, take } = windowOf(wanted, variables.length, "page");
  const figure = (value: number | null): string => (value === null ? "" : formatFigure(value));
  const numbers = ["Missing", "Lowest", "Mean", "Highest"].map((title) => ({ title, number: true }));
  return (
    <>
      <div className="flex items-center gap-3">
        <TextFilter first name="q" label="Filter by name or label" />
        <Note>{counted(variables.length, "variable")}. Figures here are unweighted.</Note>
      </div>
      <PlainTable
        label="Variables"
        columns={["Variable", "Label", "Type", ...numbers, "Frequencies"]}
        rows={variables
          .slice(skip, skip + take)
          .map(({ name, label, type, missingShare, min, mean, max, frequencies }) => [
            <span key="name" className="font-mono">
              {name}
            </span>,
            label,
            type,
            formatShare(missingShare),
            figure(min),
            figure(mean),
            figure(max),
            <Frequencies key="frequencies" frequencies={frequencies} />,
          ])}
      />
      <div className="-mx-6 -mt-4">
        <Pager page={page} total={variables.length} />
      </div>
    </>
  );
}

export function FilesTab({ review: { survey, version, files, readmes } }: TabProps): ReactNode {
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

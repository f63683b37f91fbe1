import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RunUnderWay } from "@/app/_jobs/run-progress";
import { visit } from "@/app/_server/visit";
import { CommandButton } from "@/app/_ui/command-button";
import { CommandDialog } from "@/app/_ui/command-form";
import { Note, PageHeader, Section } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { PlainTable } from "@/app/_ui/plain-table";
import { Callout, StatusOf, type Look } from "@/app/_ui/status";
import { formatAge, formatTime, listed } from "@/lib/base/format";
import { isActive } from "@/lib/core/runs/runs";
import { DEPOSIT_FOLDER } from "@/lib/core/settings/destination";
import { describeStatus, type ShownCheck } from "@/lib/features/operations/status";

export const metadata: Metadata = { title: "Status" };

const DAY_MS = 24 * 3_600_000;

const looks: Record<ShownCheck["result"], Look> = {
  passed: ["done", "Passed"],
  failed: ["failed", "Failed"],
  outdated: ["attention", "Out of date"],
  "not checked": ["attention", "Not checked"],
  "not used": ["neutral", "Not used"],
};

const Checks = ({ label, checks }: { label: string; checks: ShownCheck[] }): ReactNode => (
  <PlainTable
    label={label}
    columns={[
      { title: "Connection", className: "w-32 font-semibold" },
      { title: "Result", className: "w-36" },
      { title: "Check", className: "w-1/3 wrap-anywhere" },
      { title: "Found", className: "wrap-anywhere" },
    ]}
    rows={checks.map(({ connection, result, title, detail }) => [
      connection,
      <StatusOf key="result" look={looks[result]} />,
      title,
      detail,
    ])}
  />
);

export default async function StatusPage(): Promise<ReactNode> {
  const { db, destination } = await visit("admin");
  const now = new Date();
  const { current, stored, failedSince, checked, run } = await describeStatus(db, now);
  const hasTeams = stored.some(({ connection, result }) => connection === "Teams" && result !== "not used");
  const hasDepositFault =
    destination.id === DEPOSIT_FOLDER.id &&
    stored.some(({ connection, result }) => connection === "Catalog" && result === "failed");

  return (
    <>
      <PageHeader title="Status">
        {hasDepositFault && (
          <CommandDialog
            opener={{ label: "Accept the deposit folder" }}
            title="Accept the deposit folder as it is now"
            command="acceptDepositFolder"
            input={{}}
            reason="required"
            confirm="Accept that the deposits are lost"
            done="The folder is accepted, and the catalog check has started."
          >
            <Note>
              Do this only if the missing deposits no longer exist anywhere. They come to the inbox, and withdrawing one
              then deletes nothing. If the folder has only been moved, put it back instead.
            </Note>
          </CommandDialog>
        )}
        {checked && hasTeams && (
          <CommandButton
            label="Check, and post a test to Teams"
            command="checkConnections"
            input={{ postToTeams: true }}
            done="A worker is trying each connection, and will post to the channel."
          />
        )}
        <CommandButton
          primary
          label="Check now"
          command="checkConnections"
          input={{ postToTeams: false }}
          done="A worker is trying each connection."
        />
      </PageHeader>
      <div className="flex flex-col gap-6 px-6 pb-6">
        <Section title="Database and workers" aside={`Checked for this page, at ${formatTime(now)}`}>
          <Checks label="Database and workers" checks={current} />
        </Section>
        <Section
          title="Connections"
          aside={checked ? `Checked at ${formatTime(checked.at)}, by ${checked.worker}` : "Never checked"}
        >
          {run && isActive(run) && <RunUnderWay run={run} />}
          {run?.status === "FAILED" && (
            <Callout tone="failed">
              <span>The last check did not finish, so nothing below comes from it. {run.outcome}</span>
              <Link href={`/jobs/${run.id}`} className="link">
                Run {run.id}
              </Link>
            </Callout>
          )}
          {failedSince.map(({ run: { id, title, outcome }, uses }) => (
            <Callout key={id} tone="failed">
              <span>
                {title} has failed since then, so the results for {listed(uses)} may be out of date. {outcome}
              </span>
              <Link href={`/jobs/${id}`} className="link">
                Run {id}
              </Link>
            </Callout>
          ))}
          {checked && now.getTime() - checked.at.getTime() > DAY_MS && (
            <Callout tone="attention">
              These results are {formatAge(checked.at, now)} old, and may be out of date.
            </Callout>
          )}
          <Checks label="Connections" checks={stored} />
        </Section>
      </div>
    </>
  );
}

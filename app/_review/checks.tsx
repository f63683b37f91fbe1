import type { ReactNode } from "react";
import { CommandButton } from "@/app/_ui/command-button";
import { CommandDialog } from "@/app/_ui/command-form";
import { IfRole } from "@/app/_ui/if-role";
import { Note } from "@/app/_ui/layout";
import { checkLooks } from "@/app/_ui/looks";
import { PlainTable } from "@/app/_ui/plain-table";
import { Status, StatusOf } from "@/app/_ui/status";
import type { VersionReview } from "@/lib/application/version-review";
import { formatNumber } from "@/lib/base/format";
import type { Actor } from "@/lib/core/roles";
import { checkResults, type DescribedCheck } from "@/lib/features/quality/findings";

type Props = { review: VersionReview; actor: Actor };

export const CheckCounts = ({ checks }: { checks: DescribedCheck[] }): ReactNode => (
  <span className="flex flex-wrap gap-x-4">
    {checkResults.map((result) => {
      const count = checks.filter((check) => check.result === result).length;
      const [tone, word] = checkLooks[result];
      return count > 0 && <Status key={result} tone={tone}>{`${count} ${word.toLowerCase()}`}</Status>;
    })}
  </span>
);

export function CheckTable({
  review,
  actor,
  checks,
  label = "Flagged checks",
}: Props & { checks: DescribedCheck[]; label?: string }): ReactNode {
  const { id: versionId, current } = review.version;
  const rows = checks.map((check) => [
    <StatusOf key="result" look={checkLooks[check.result]} />,
    <>
      <span className="font-semibold">{check.title}</span>
      <span className="block wrap-anywhere">{check.observed}</span>
      <span className="block text-xs text-muted">Expected: {check.expected}</span>
      {check.waiver && (
        <span className="block text-xs text-muted wrap-anywhere">{`Waived by ${check.waiver.by}: ${check.waiver.reason}`}</span>
      )}
    </>,
    check.rowsAffected === null ? "" : formatNumber(check.rowsAffected),
    check.result === "flagged" && current ? (
      <IfRole key="waive" actor={actor} role="analyst">
        <CommandDialog
          opener={{ label: "Waive", small: true }}
          title={`Waive "${check.title}"`}
          command="waiveCheck"
          input={{ versionId, revisionId: current.id, checkId: check.id }}
          reason="required"
          confirm="Waive the check"
          done="The check is waived."
        >
          <Note>{check.observed} The waiver applies to this data file only, and the result stays visible.</Note>
        </CommandDialog>
      </IfRole>
    ) : null,
  ]);
  return (
    <PlainTable
      label={label}
      // Several of these stand under one another, so their widths are set.
      columns={[
        { title: "Result", className: "w-32" },
        "Check, and what was observed",
        { title: "Rows", number: true, className: "w-20" },
        { title: "Waiver", number: true, className: "w-20" },
      ]}
      rows={rows}
    />
  );
}

export const NoProfile = ({ review: { version }, actor }: Props): ReactNode => (
  <div className="flex flex-col items-start gap-2">
    <Status tone="neutral">Not checked</Status>
    <Note>
      {version.current
        ? "Its data could not be profiled; the daily job's events say why. Each daily job tries again."
        : "There is no ingested data to profile."}
    </Note>
    {version.current && (
      <IfRole actor={actor} role="analyst">
        <CommandButton
          label="Profile it again"
          command="redoStage"
          input={{ stage: "profile", versionIds: [version.id] }}
          done="The daily job will profile it again."
        />
      </IfRole>
    )}
  </div>
);

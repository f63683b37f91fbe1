import type { ReactNode } from "react";
import { CommandButton } from "@/app/_ui/command-button";
import { CommandDialog } from "@/app/_ui/command-form";
import { Dialog } from "@/app/_ui/dialog";
import { IfRole } from "@/app/_ui/if-role";
import { Note } from "@/app/_ui/layout";
import { checkLooks } from "@/app/_ui/looks";
import { PlainTable } from "@/app/_ui/plain-table";
import { Status, StatusOf } from "@/app/_ui/status";
import type { VersionReview } from "@/lib/application/version-review";
import { formatNumber, formatShare } from "@/lib/base/format";
import type { Actor } from "@/lib/core/roles";
import { checkResults, type DescribedCheck } from "@/lib/features/quality/findings";
import { versionNameOf } from "@/lib/core/surveys/revision-identity";
import { seriesOf, type AppliedWaiver } from "@/lib/core/surveys/survey-state";
import { largestShareCovered, shareOfRows } from "@/lib/features/review/waivers";
import { WaiveForm } from "./waive-form";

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

const isOpenError = ({ result, severity }: DescribedCheck): boolean => result === "flagged" && severity === "error";

function describeWaiver({ by, reason, reach, series, revisionId }: AppliedWaiver): string {
  const scope = series ? ` for the series ${series}` : reach === "carried" ? ` for ${versionNameOf(revisionId)}` : "";
  return `Waived by ${by}${scope}: ${reason}`;
}

function WaiverButton({ review, check }: { review: VersionReview; check: DescribedCheck }): ReactNode {
  const { id: versionId, current } = review.version;
  if (check.waiver) {
    return (
      <CommandDialog
        opener={{ label: "Remove", small: true }}
        title={`Remove the waiver of "${check.title}"`}
        command="removeWaiver"
        input={{ versionId, revisionId: check.waiver.revisionId, checkId: check.id }}
        reason="required"
        confirm="Remove the waiver"
        done="The waiver is removed."
      >
        <Note>It is removed from every version that it covers. Versions that are already approved stay approved.</Note>
      </CommandDialog>
    );
  }
  if (check.result !== "flagged" || !current) return null;
  const share = shareOfRows(check, current.rows);
  return (
    <Dialog opener={{ label: "Waive", small: true }} title={`Waive "${check.title}"`}>
      <WaiveForm
        input={{ versionId, revisionId: current.id, checkId: check.id }}
        observed={check.observed}
        series={seriesOf(review.survey)}
        largestShare={share === null ? null : formatShare(largestShareCovered(share))}
      />
    </Dialog>
  );
}

export function CheckTable({
  review,
  actor,
  checks,
  label = "Flagged checks",
}: Props & { checks: DescribedCheck[]; label?: string }): ReactNode {
  const rows = checks.map((check) => [
    <StatusOf key="result" look={isOpenError(check) ? ["failed", "Error"] : checkLooks[check.result]} />,
    <>
      <span className="font-semibold">{check.title}</span>
      <span className="block wrap-anywhere">{check.observed}</span>
      <span className="block text-xs text-muted">Expected: {check.expected}</span>
      {check.waiver && <span className="block text-xs text-muted wrap-anywhere">{describeWaiver(check.waiver)}</span>}
    </>,
    check.rowsAffected === null ? "" : formatNumber(check.rowsAffected),
    <IfRole key="waiver" actor={actor} role="analyst">
      <WaiverButton review={review} check={check} />
    </IfRole>,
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

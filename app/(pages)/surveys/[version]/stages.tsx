import type { ReactNode } from "react";
import { slotHref } from "@/app/_ui/href";
import { Link } from "@/app/_ui/link";
import { stageLooks } from "@/app/_ui/looks";
import { Status, type Tone } from "@/app/_ui/status";
import type { VersionReview } from "@/lib/application/version-review";
import { counted, formatDay } from "@/lib/base/format";
import type { Destination } from "@/lib/core/settings/destination";
import { stageOf } from "@/lib/features/publishing/list-publications";

type Stage = { tone: Tone; text: string; href?: string };

function ingested({ version, reviewStatus }: VersionReview): Stage {
  if (reviewStatus === "failed") return { tone: "failed", text: "The file could not be read" };
  if (reviewStatus === "waiting") return { tone: "neutral", text: "Waiting for the daily job" };
  return version.current
    ? { tone: "done", text: counted(version.current.rows, "row") }
    : { tone: "failed", text: "No data file" };
}

function classified({ version: { current } }: VersionReview): Stage {
  if (!current) return { tone: "neutral", text: "Needs data first" };
  if (!current.approval) return { tone: "ready", text: "Waiting for a person" };
  return current.approval.restricted
    ? { tone: "attention", text: "To be confirmed again" }
    : { tone: "done", text: `By ${current.approval.by}` };
}

function stacked({ version, slot, stackEntries }: VersionReview): Stage {
  const href = slotHref(slot.id);
  const { candidates, decided, state } = slot.assessment;
  const own = decided.find((entry) => entry.version.id === version.id);
  const held = stackEntries.filter((entry) => entry.revisionId === own?.revision.id);
  if (own && held.length === 0) return { tone: "running", text: "Approved, not yet written", href };
  if (own) {
    const where = held.length > 1 ? "In both stacks" : "In the All stack only";
    return {
      tone: "done",
      text: own.revision.id === version.current?.id ? where : `${where}, with its earlier file`,
      href,
    };
  }

  const candidate = candidates.find((one) => one.version.id === version.id);
  if (slot.override) return { tone: "neutral", text: "Its slot is overridden", href };
  if (state === "contested" && candidate?.revision)
    return { tone: "attention", text: "Its slot has several surveys", href };
  return candidate?.verdict === "proposed"
    ? { tone: "ready", text: "Proposed", href }
    : { tone: "neutral", text: candidate?.reason ?? "", href };
}

function signed({ publications }: VersionReview, destination: Destination): Stage {
  const latest = publications.find(({ open, status }) => open || status === "PUBLISHED");
  if (!latest) return { tone: "neutral", text: "No draft" };
  const href = `/publications/${latest.id}`;
  if (latest.signedBy) return { tone: "done", text: `By ${latest.signedBy}`, href };
  const [tone, text] = stageLooks(destination)[stageOf(latest)];
  return { tone, text, href };
}

function sent({ publications, exposedId }: VersionReview, destination: Destination): Stage {
  if (exposedId !== null) return { tone: "failed", text: "Disclosure risk", href: `/publications/${exposedId}` };
  const latest = publications.find(({ sentAt, status }) => sentAt ?? (status === "PUBLISHING" || status === "FAILED"));
  if (!latest) return { tone: "neutral", text: "Not sent" };
  const [tone, word] = stageLooks(destination)[stageOf(latest)];
  return {
    tone,
    text:
      latest.status === "PUBLISHED" && !latest.isAdopted && latest.publishedAt ? formatDay(latest.publishedAt) : word,
    href: `/publications/${latest.id}`,
  };
}

/** How far the version has come. A stage that it has not reached says why. */
export function Stages({ review, destination }: { review: VersionReview; destination: Destination }): ReactNode {
  const stages: [string, Stage][] = [
    ["Discovered", { tone: "done", text: formatDay(review.version.row.discoveredAt) }],
    ["Ingested", ingested(review)],
    ["Classified", classified(review)],
    ["Stacked", stacked(review)],
    ["Signed off", signed(review, destination)],
    [destination.doneWord, sent(review, destination)],
  ];
  return (
    <ol aria-label="Stages" className="mx-6 mb-2 grid shrink-0 grid-cols-3 gap-x-2 gap-y-3 md:grid-cols-6">
      {stages.map(([title, { tone, text, href }]) => (
        <li
          key={title}
          className={`flex flex-col items-start border-t-2 pt-1.5 ${tone === "done" ? "border-done" : ""}`}
        >
          <Status tone={tone}>{title}</Status>
          <span className="pl-5 text-xs text-muted wrap-anywhere">
            {href ? (
              <Link href={href} className="link">
                {text}
              </Link>
            ) : (
              text
            )}
          </span>
        </li>
      ))}
    </ol>
  );
}

import type { ReactNode } from "react";
import { CheckCounts, CheckTable, NoProfile } from "@/app/_review/checks";
import type { ReviewProps } from "@/app/_review/review-props";
import { SelectFilter } from "@/app/_ui/filters";
import { Section } from "@/app/_ui/layout";
import { checkLooks, optionsOf } from "@/app/_ui/looks";
import { Callout, Status } from "@/app/_ui/status";
import { groupBy } from "@/lib/base/collections";

export function ChecksTab({ review, actor, result }: ReviewProps & { result: string }): ReactNode {
  const blocking = review.objections[review.version.parsed ?? "Official Use"];
  const shown = review.checks.filter((check) => !(result in checkLooks) || check.result === result);
  return (
    <>
      <Section title="Blocking">
        {blocking.length === 0 && review.version.current && <Status tone="done">Nothing blocks its approval</Status>}
        {!review.version.current && <Status tone="neutral">Not checked</Status>}
        {blocking.map(({ message }) => (
          <Callout key={message} tone={review.reviewStatus === "approved" ? "neutral" : "attention"}>
            {message}{" "}
            {review.reviewStatus === "approved" &&
              review.version.current?.approval?.reason &&
              `It was approved with a reason: ${review.version.current.approval.reason}`}
          </Callout>
        ))}
      </Section>
      <Section title="Quality checks">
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
          check.result === "flagged" || check.result === "waived" ? "To review" : check.block,
        ),
      ].map(([block, checks]) => (
        <Section key={block} title={block}>
          <CheckTable label={block} review={review} actor={actor} checks={checks} />
        </Section>
      ))}
    </>
  );
}

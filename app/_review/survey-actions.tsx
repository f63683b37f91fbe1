import type { ReactNode } from "react";
import { CommandDialog } from "@/app/_ui/command-form";
import { Dialog } from "@/app/_ui/dialog";
import { Note } from "@/app/_ui/layout";
import type { VersionReview } from "@/lib/application/version-review";
import { RestrictForm } from "./restrict-form";

/** Acts on the whole survey. */
export function SurveyActions({ review: { survey, country } }: { review: VersionReview }): ReactNode {
  const input = { surveyId: survey.id };
  return (
    <>
      <Dialog opener={{ label: "Restrict" }} title={`Restrict ${survey.id}`}>
        <RestrictForm surveyId={survey.id} series={survey.name} country={country} />
      </Dialog>
      {survey.withheldReason === null ? (
        <CommandDialog
          opener={{ label: "Withhold" }}
          title={`Withhold ${survey.id}`}
          command="withhold"
          input={input}
          reason="required"
          consequences
          confirm="Withhold the survey"
          done="The survey is withheld."
        >
          <Note>
            Every version of it leaves both stacks, is purged from the Official Use stack&apos;s history, and is never
            drafted. What the catalog already has comes to the inbox, to be withdrawn.
          </Note>
        </CommandDialog>
      ) : (
        <CommandDialog
          opener={{ label: "Stop withholding" }}
          title={`Stop withholding ${survey.id}`}
          command="liftWithholding"
          input={input}
          reason="required"
          consequences
          confirm="Stop withholding"
          done="The survey is no longer withheld."
        />
      )}
    </>
  );
}

"use client";

import type { ReactNode } from "react";
import { Listing, Skipped } from "@/app/_review/bulk-listing";
import { listVersionsToApprove } from "@/app/_server/actions";
import { CommandForm } from "@/app/_ui/command-form";
import { Dialog } from "@/app/_ui/dialog";
import { Folded } from "@/app/_ui/folded";
import { Note } from "@/app/_ui/layout";
import { useSelectedIds } from "@/app/_ui/selection";
import { useAnswer } from "@/app/_ui/use-answer";
import { counted } from "@/lib/text/format";

/** Opens up the ticked versions again with one reason, as after a restore or the restriction of a whole country. */
export function ConfirmRestricted(): ReactNode {
  const ids = useSelectedIds();
  if (ids.length === 0) return null;
  const label = `Confirm ${counted(ids.length, "selected version")} again`;
  return (
    <Dialog opener={{ label, primary: true }} title={label}>
      <ConfirmForm ids={ids} />
    </Dialog>
  );
}

function ConfirmForm({ ids }: { ids: string[] }): ReactNode {
  const listed = useAnswer("versions", () => listVersionsToApprove({ ids }));
  if (!listed?.ok) return <Listing answer={listed} />;
  const taken = listed.value.filter((version) => version.mayReopenUnseen);
  const why =
    "Its README does not read Official Use, or its survey has a Confidential version, so decide it on its own page.";
  const skipped = listed.value.filter((version) => !version.mayReopenUnseen).map(({ name }) => ({ name, why }));
  const versions = counted(taken.length, "version");

  return (
    <CommandForm
      command="approveVersions"
      input={taken.length > 0 ? { versions: taken.map(({ shown }) => shown), classification: "Official Use" } : null}
      reason="required"
      consequences
      confirm={`Approve ${versions} as Official Use`}
      done={`Approved ${versions} as Official Use.`}
    >
      <Note>
        They count as Confidential now. One reason covers them all, and those that are stacked return to the Official
        Use stack.
      </Note>
      <div className="flex flex-col gap-2 text-sm">
        <Folded summary={versions} lines={taken.map(({ name }) => name)} />
        <Skipped noun="version" skipped={skipped} />
      </div>
    </CommandForm>
  );
}

import type { Traces } from "@/lib/core/db/settings";
import { identityOfVersion, versionKey } from "@/lib/core/names/folder-name";
import { byVersionId } from "@/lib/features/publishing/drafts/open-drafts";
import type { LoadedSurvey } from "@/lib/features/surveys/load-surveys";
import type { Mirror } from "./read-summary";

type Records = { mirror: Mirror; sent: Traces["sent"] };

/** Files what is known of each version under the name that its folder has now, whose case or padding may have changed. */
export function respell({ mirror, sent }: Records, surveys: readonly LoadedSurvey[]): Records {
  const versions = byVersionId(surveys);
  function now(name: string): string {
    const identity = identityOfVersion(name);
    return (identity && versions.get(versionKey(identity))?.version.name) ?? name;
  }
  return {
    mirror: new Map([...mirror].map(([name, row]) => [now(name), row])),
    sent: sent.map((one) => ({ ...one, name: now(one.name), holds: one.holds.map(now) })),
  };
}

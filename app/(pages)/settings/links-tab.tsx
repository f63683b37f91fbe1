import type { ReactNode } from "react";
import { RunProgress } from "@/app/_jobs/run-progress";
import type { Visit } from "@/app/_server/visit";
import { CommandButton } from "@/app/_ui/command-button";
import { metadataHref } from "@/app/_ui/href";
import { IfRole } from "@/app/_ui/if-role";
import { Actions, Facts, Note } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { runLooks } from "@/app/_ui/looks";
import { StatusOf } from "@/app/_ui/status";
import { counted, formatTime } from "@/lib/base/format";
import { readSetting } from "@/lib/core/db/settings";
import { latestRun } from "@/lib/core/runs/describe-runs";
import { describeSheet } from "@/lib/features/metadata/describe-sheet";
import { ToggleLinks } from "./toggle-links";

export async function LinksTab({ db, actor }: Visit): Promise<ReactNode> {
  const { enabled } = await readSetting(db, "documentation-links");
  const listing = await readSetting(db, "documentation-listing");
  const run = await latestRun(db, { job: "documentation" });
  const unlinked =
    enabled && listing ? (await describeSheet(db)).rows.filter((row) => row.years && !row.documentationUrl) : [];
  return (
    <>
      <Note>
        A record&apos;s abstract can end with a link to its survey&apos;s pages in the GLD repository on GitHub. Finding
        them takes one call to GitHub, on the first of each month or when asked. It sends nothing about your data.
      </Note>
      <Facts
        facts={[
          ["Links", enabled ? "On" : "Off"],
          [
            "Last successful listing",
            listing && `${counted(listing.folders.length, "folder")}, ${formatTime(new Date(listing.checkedAt))}`,
          ],
          [
            "Last attempt",
            run && (
              <>
                <StatusOf look={runLooks[run.status]} /> <RunProgress run={run} />
              </>
            ),
          ],
          [
            "No folder found for",
            unlinked.length > 0 &&
              unlinked.map(({ key }) => (
                <Link
                  key={key}
                  href={metadataHref(key, "github_folder")}
                  className="link mr-3 inline-block min-h-6 font-mono"
                >
                  {key}
                </Link>
              )),
          ],
        ]}
      />
      <Actions>
        <IfRole actor={actor} role="analyst">
          {enabled && (
            <CommandButton label="Refresh now" command="refreshDocumentationLinks" input={{}} done="Asking GitHub." />
          )}
        </IfRole>
        <IfRole actor={actor} role="admin">
          <ToggleLinks enabled={enabled} />
        </IfRole>
      </Actions>
    </>
  );
}

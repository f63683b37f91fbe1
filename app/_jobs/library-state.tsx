import type { ReactNode } from "react";
import type { Visit } from "@/app/_server/visit";
import { Empty } from "@/app/_ui/empty";
import { IfRole } from "@/app/_ui/if-role";
import { Callout } from "@/app/_ui/status";
import { Identifier, Time } from "@/app/_ui/text";
import { latestRun } from "@/lib/core/runs/describe-runs";
import { isActive } from "@/lib/core/runs/runs";
import { listCountries } from "@/lib/features/surveys/countries";
import { RunNow } from "./run-buttons";
import { RunProgress } from "./run-progress";

/** For a list that is empty: what the daily job is doing or last found, and the way to run it. */
export async function LibraryState({ db, actor }: Visit): Promise<ReactNode> {
  const run = await latestRun(db, { job: "sync" });
  if (run && isActive(run)) {
    return (
      <Empty title="The daily job is reading the library">
        <RunProgress run={run} />
      </Empty>
    );
  }
  const isEmpty = (await listCountries(db)).length === 0;
  return (
    <Empty title={isEmpty ? "Nothing has been discovered yet" : "All done"}>
      {isEmpty && (
        <p>
          The daily job looks in the library for folders such as{" "}
          <Identifier>KEN/KEN_2016_LFS/KEN_2016_LFS_V01_M_V02_A_GLD</Identifier>.
        </p>
      )}
      {run?.status === "FAILED" && <Callout tone="failed">{run.outcome}</Callout>}
      <p>
        {run?.startedAt ? (
          <>
            The library was last checked at <Time at={run.startedAt} />.
          </>
        ) : (
          "The library has not been read."
        )}
      </p>
      <IfRole actor={actor} role="analyst">
        <RunNow label="Run the daily job" />
      </IfRole>
    </Empty>
  );
}

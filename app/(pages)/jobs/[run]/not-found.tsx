import type { ReactNode } from "react";
import { Empty, GoToInbox } from "@/app/_ui/empty";
import { DAYS_RUNS_ARE_KEPT } from "@/lib/core/runs/runs";

export default function RunNotFound(): ReactNode {
  return (
    <Empty title="There is no run with this number" isPage>
      <p>Runs are deleted after {DAYS_RUNS_ARE_KEPT} days. The audit trail keeps what they changed.</p>
      <GoToInbox />
    </Empty>
  );
}

import { acceptDepositFolder } from "@/lib/features/publishing/sending/deposits";
import type { Session } from "./session";
import { print } from "./terminal";

export async function acceptFolder(session: Session, { as, reason }: { as: string; reason: string }): Promise<void> {
  const { runs } = await session.act(as, acceptDepositFolder, { reason });
  const check = runs.findLast(({ job }) => job === "check");
  if (check && check.status !== "FAILED") print(`Accepted. ${check.outcome}`);
}

import { DEFAULT_PORT, originOf } from "@/jobs/runner/address";
import { perform } from "@/lib/application/make-change";
import { counted } from "@/lib/base/format";
import { readSetting } from "@/lib/core/db/settings";
import type { Role } from "@/lib/core/roles";
import type { RedoStage } from "@/lib/core/runs/redo-stages";
import { ACTIVE } from "@/lib/core/runs/runs";
import { issueSignInLink, LINK_HOURS } from "@/lib/features/auth/sign-in-links";
import { redoStage, runDailyJob } from "@/lib/features/operations/commands";
import { verifyLake } from "@/lib/features/stacking/verify-lake";
import { requireVersion } from "@/lib/features/surveys/find-version";
import { loadSurveys } from "@/lib/features/surveys/load-surveys";
import { COMMAND_LINE, type Session } from "./session";
import { print, showProgress, tell } from "./terminal";

export async function login({ db, host, actorNamed }: Session, name: string, role: Role, port?: number): Promise<void> {
  print(await issueSignInLink(db, await actorNamed(name, role), originOf(port ?? host.serverPort ?? DEFAULT_PORT)));
  tell(
    `It works once, within ${LINK_HOURS} hours${host.serverPort === null ? ', while "gld-curator serve" is running' : ""}.`,
  );
}

export async function sync(session: Session, redo: RedoStage | undefined, names: string[]): Promise<void> {
  const { db } = session;
  const versionIds = [];
  for (const name of names) versionIds.push((await requireVersion(db, name)).version.id);

  const { runIds } = redo
    ? await perform(session, COMMAND_LINE, redoStage, { stage: redo, versionIds })
    : await perform(session, COMMAND_LINE, runDailyJob, {});
  const unfinished = await db.run.findMany({ where: ACTIVE, select: { id: true } });
  const runs = await session.finish([...runIds, ...unfinished.map((run) => run.id)]);

  const daily = runs.findLast((run) => run.job === "sync");
  if (!daily || daily.status === "FAILED") return;
  for (const { path, reason } of await db.strayFolder.findMany({ orderBy: { path: "asc" } }))
    print(`Skipped ${path}: ${reason}`);
  print(daily.outcome ?? "");
}

export async function verify({ db, services }: Session): Promise<void> {
  const surveys = await loadSurveys(db);
  let checked = 0;
  const onTable = (): void => showProgress("Checking tables", `${++checked} of ${surveys.length + 2}`);
  const faults = await verifyLake(services.lake, surveys, onTable, (await readSetting(db, "hold")) !== null);
  for (const { rule, message } of faults) print(`[${rule}] ${message}`);
  if (faults.length === 0)
    return print(`Both stacks and ${counted(surveys.length, "survey table")} match the decisions.`);

  const active = await db.run.count({ where: ACTIVE });
  tell(
    `${counted(faults.length, "fault")}.${active > 0 ? ` ${counted(active, "job is", "jobs are")} not finished.` : ""}`,
  );
  tell('Run "gld-curator sync" to finish the jobs and repair what is damaged. Then verify again.');
  process.exitCode = 1;
}

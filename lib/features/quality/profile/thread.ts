import { serveTasks } from "@/lib/base/serve-tasks";
import type { About } from "@/lib/core/surveys/profile";
import type { Profiler } from "@/lib/features/job";
import { compareTables } from "@/lib/features/quality/compare/compare-tables";
import { lakeTable } from "@/lib/features/quality/compare/table";
import { profileFile } from "./profile-file";

const tasks = {
  profile: ({ localPath, about }: { localPath: string; about: About }) =>
    profileFile(localPath, about, { thisYear: new Date().getUTCFullYear() }),
  compare: ({ before, after, isOneSurvey }: Parameters<Profiler["compare"]>[0]) =>
    compareTables({ before: lakeTable(before), after: lakeTable(after) }, { isOneSurvey }),
};
export type Tasks = typeof tasks;

export default serveTasks(tasks);

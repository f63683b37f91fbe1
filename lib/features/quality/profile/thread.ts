import { serveTasks } from "@/lib/base/serve-tasks";
import type { About } from "@/lib/core/surveys/profile";
import { profileFile } from "./profile-file";

const tasks = {
  profile: ({ localPath, about }: { localPath: string; about: About }) =>
    profileFile(localPath, about, { thisYear: new Date().getUTCFullYear() }),
};
export type Tasks = typeof tasks;

export default serveTasks(tasks);

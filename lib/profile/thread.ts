import type { About } from "@/lib/checks/survey";
import { serveTasks } from "@/lib/threads/serve-tasks";
import { profileFile } from "./profile-file";

const tasks = {
  profile: ({ localPath, about }: { localPath: string; about: About }) =>
    profileFile(localPath, about, { thisYear: new Date().getUTCFullYear() }),
};
export type Tasks = typeof tasks;

export default serveTasks(tasks);

import { serveTasks } from "@/lib/threads/serve-tasks";
import { tasks } from "./tasks";

export default serveTasks(tasks);

import { serveTasks } from "@/lib/base/serve-tasks";
import { tasks } from "./tasks";

export default serveTasks(tasks);

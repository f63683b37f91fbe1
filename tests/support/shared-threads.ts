import { onTestFinished } from "vitest";
import { Threads } from "@/lib/base/threads";

const pools = new Map();
const { run } = Threads.prototype;

/** Starting worker threads costs more than most tests do, so this test uses the process's one pool of each kind. */
export function shareThreads() {
  if (Threads.prototype.run !== run) return;
  Threads.prototype.run = function (...task) {
    if (!pools.has(this.entry)) pools.set(this.entry, new Threads(this.entry, this.most));
    return run.apply(pools.get(this.entry), task);
  };
  onTestFinished(() => void (Threads.prototype.run = run));
}

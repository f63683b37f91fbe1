import { Threads } from "@/lib/base/threads";

// Starting worker threads costs more than most tests do, so a file's installations share one pool of each kind.
const pools = new Map();
const { run } = Threads.prototype;
Threads.prototype.run = function (...task) {
  if (!pools.has(this.entry)) pools.set(this.entry, new Threads(this.entry, this.most));
  return run.apply(pools.get(this.entry), task);
};

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { python } from "./setting.js";

// Node's own watcher is not told of opens. IN_OPEN is 0x20, and an event of a watched file is 16 bytes.
const WATCH = `
import ctypes, os, pathlib, select, struct, sys
libc = ctypes.CDLL(None)
queue = libc.inotify_init()
for path in pathlib.Path(sys.argv[1]).rglob("*.dta"):
    assert libc.inotify_add_watch(queue, bytes(path), 0x20) >= 0, "Raise fs.inotify.max_user_watches"
print(flush=True)
opened = set()
while queue in select.select([queue, sys.stdin], [], [])[0]:
    opened.update(watch for watch, *_ in struct.iter_unpack("iIII", os.read(queue, 1 << 20)))
print(len(opened))`;

/** How many of the library's data files any process opened during `work`, as the kernel saw it. */
export async function dataFilesOpened(library, work) {
  const watcher = spawn(python, ["-c", WATCH, library], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(watcher.stdout)[Symbol.asyncIterator]();
  if ((await lines.next()).done) throw new Error(`${library} could not be watched.`);
  await work().finally(() => watcher.stdin.end());
  return Number((await lines.next()).value);
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scratch } from "@/tests/support/scratch";

/** A real file system of that size. It is mounted in a namespace of its own, which ends with the test or its process. */
export async function smallDisk(megabytes: number, mountPoint = scratch()) {
  const script = `mount -t tmpfs -o size=${megabytes}m tmpfs "$0" && echo && read _`;
  const holder = spawn("unshare", ["-rm", "sh", "-c", script, mountPoint], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void holder.stdin.end());
  const ended = once(holder, "exit").then(() => "ended");
  if ((await Promise.race([once(holder.stdout, "data"), ended])) === "ended") throw new Error("Nothing was mounted");

  const path = `/proc/${holder.pid}/root${mountPoint}`;
  const filler = join(path, "filler");
  const makeRoom = () => rmSync(filler, { force: true });
  return {
    path,
    makeRoom,
    /** Leaves that many bytes free. */
    fill(room = 0) {
      makeRoom();
      const { bavail, bsize } = statfsSync(path);
      writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - room)));
    },
  };
}

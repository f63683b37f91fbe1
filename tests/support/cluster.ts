import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { openConnection } from "@/lib/core/db/migrate";
import { postgresBin } from "./locations";

const idOfPostgres = (flag) => Number(execFileSync("id", [flag, "postgres"]));

/** A PostgreSQL of the test's own, which it may kill. It listens only on a socket in its folder. */
export async function startCluster() {
  const dir = mkdtempSync(join(tmpdir(), "gld-cluster-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid() === 0 && { uid: idOfPostgres("-u"), gid: idOfPostgres("-g") };
  if (user) chownSync(dir, user.uid, user.gid);
  const options = { cwd: dir, stdio: "ignore", ...user };
  const initdb = ["-D", "data", "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"];
  await promisify(execFile)(join(postgresBin, "initdb"), initdb, options);

  const url = `postgresql://postgres@localhost/postgres?host=${dir}&port=5432`;
  let postmaster;
  const isUp = () => postmaster?.exitCode === null && postmaster.signalCode === null;
  /** It refuses to start for as long as any process of its last life is left. */
  async function start() {
    for (const deadline = Date.now() + 300_000; ; await setTimeout(200)) {
      // A kill loses nothing that the system was handed, so flushing would only cost time.
      const args = ["-D", "data", "-F", "-h", "", "-k", dir, "-p", "5432"];
      if (!isUp()) postmaster = spawn(join(postgresBin, "postgres"), args, options);
      try {
        return await (await openConnection(url)).end();
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  }
  await start();

  return {
    url,
    pid: () => postmaster.pid,
    isUp,
    start,
    async close() {
      if (postmaster.kill("SIGQUIT")) await once(postmaster, "exit");
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

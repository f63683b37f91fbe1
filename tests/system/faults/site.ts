import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { makeChange } from "@/lib/application/make-change";
import { commands } from "@/lib/application/registry";
import { admit } from "@/lib/core/command";
import { connect } from "@/lib/core/db/client";
import { ACTIVE } from "@/lib/core/runs/runs";
import { destinationOf } from "@/lib/core/settings/destination";
import { readSettings } from "@/lib/core/settings/settings";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { quickDataFolder, startServer } from "@/tests/support/cli";
import { startCluster } from "@/tests/support/cluster";
import { libraryAt } from "@/tests/support/library";
import { BYSTANDER } from "./story";

const ANA = { name: "Ana", role: "admin" } as const;

export const until = (isSo) => vi.waitUntil(isSo, { timeout: 600_000, interval: 200 });

export type Parts = { database: "embedded" | "postgres"; catalog: "deposit" | "editor" };

/** Lends a real `serve`, with a fuse in its worker, and everything around it. */
export async function withSite({ database, catalog }: Parts, play) {
  const root = mkdtempSync(join(tmpdir(), "gld-test-"));
  const [dataDir, libraryDir, fuseDir, tempDir] = ["data", "library", "fuse", "temp"].map((name) => join(root, name));
  for (const dir of [libraryDir, fuseDir, tempDir]) mkdirSync(dir);
  const library = libraryAt(libraryDir);
  library.add(BYSTANDER, { readme: "prose" });
  const cluster = database === "postgres" ? await startCluster() : null;
  if (!cluster) quickDataFolder(dataDir, libraryDir);

  const microdata = catalog === "editor" ? await startMicrodataStandIn() : null;
  const env = { GLD_LIBRARY: libraryDir, ...(cluster && { DATABASE_URL: cluster.url }), ...microdata?.env };
  const fuse = { NODE_OPTIONS: `--import=${new URL("fuse.js", import.meta.url)}`, FUSE_DIR: fuseDir };
  const curator = { destination: destinationOf(readSettings(env)), secondPerson: false };

  const site = {
    ...{ root, dataDir, fuseDir, tempDir, library, cluster, microdata, env },
    server: null,
    db: null,
    async serve() {
      site.server = await startServer(dataDir, { ...env, ...fuse, TMPDIR: tempDir });
      await site.db?.$disconnect();
      site.db = connect(site.server.databaseUrl);
    },
    /** In one transaction, so that a kill that the first command leads to cannot come before the last. */
    decide: (...decisions) =>
      makeChange(site.db, ANA, async (change) => {
        for (const [name, input] of decisions)
          await commands[name].apply(change, admit(ANA, commands[name], input), curator);
      }),
    isIdle: async () => (await site.db.run.count({ where: ACTIVE })) === 0,
    untilIdle: () => until(site.isIdle),
  };
  try {
    await site.serve();
    await site.untilIdle();
    return await play(site);
  } finally {
    await site.server?.stop();
    await site.db?.$disconnect();
    await Promise.all([cluster?.close(), microdata?.close()]);
    rmSync(root, { recursive: true, force: true });
  }
}

import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { claimDataFolder } from "@/lib/core/settings/data-folder";
import { readSettings } from "@/lib/core/settings/settings";
import { runCli, startServer } from "@/tests/support/cli";
import { withDatabase } from "@/tests/support/database";
import { scratch } from "@/tests/support/scratch";

const database = withDatabase();

test("two processes that make a data folder at the same instant agree on its id", () => {
  const settings = readSettings({ GLD_DATA_DIR: join(scratch(), "data") });
  // The first gets in between the second's look at the folder and its writing.
  const second = { toJSON: () => (claimDataFolder(settings, "first"), "second") };
  expect([claimDataFolder(settings, second).id, claimDataFolder(settings).id]).toEqual(["first", "first"]);
});

test(
  "of two servers started at once one serves, and no other data folder gets in beside it",
  { timeout: 300_000 },
  async () => {
    const [library, data, other, copy] = ["library", "data", "other", "copy"].map((name) => join(scratch(), name));
    mkdirSync(library);
    const env = { DATABASE_URL: database.url, GLD_LIBRARY: library };
    const starts = await Promise.allSettled([startServer(data, env), startServer(data, env)]);
    const servers = starts.flatMap(({ value }) => value ?? []);
    for (const { stop } of servers) onTestFinished(stop);
    expect(servers).toHaveLength(1);
    const [{ origin, port }] = servers;
    expect(starts.find(({ reason }) => reason).reason.message).toContain(`already serving ${data} on port ${port}`);

    const state = async () => [
      (await fetch(`${origin}/api/health`)).status,
      readFileSync(join(data, "server.json"), "utf8"),
      await database.db.setting.findUnique({ where: { key: "installation" } }),
      await database.db.worker.findMany({ select: { id: true } }),
    ];
    const before = await state();
    cpSync(data, copy, { recursive: true });
    const refusals = await Promise.all(
      [other, copy].map((dir) => runCli(["serve", "--data", dir, "--port", "0"], env)),
    );
    expect(refusals).toMatchObject([
      { code: 1, stderr: expect.stringContaining(`This database belongs to the data folder ${data}`) },
      { code: 1, stderr: expect.stringContaining("a copy of its data folder cannot run at the same time") },
    ]);
    expect([before[0], await state()]).toEqual([200, before]);
  },
);

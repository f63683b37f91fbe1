import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { showsTooFew } from "@/lib/core/catalog-record/data-dictionary";
import { connect } from "@/lib/core/db/client";
import { startEmbeddedDatabase } from "@/lib/core/db/embedded/embedded-database";
import { migrate } from "@/lib/core/db/migrate";
import { studyOf } from "@/lib/features/publishing/publication";
import { loadProfile } from "@/lib/features/quality/stored-profiles";
import { migrationsDir, query } from "@/tests/support/database";
import { scratch } from "@/tests/support/scratch";
import { unpack } from "./archive";

test("the profiles of 0.1.0, of three or four people each, show no value once migrated", async () => {
  const root = scratch();
  unpack(join(import.meta.dirname, "fixtures/0.1.0.zip.br"), root);
  const { url, close } = await startEmbeddedDatabase(join(root, "data/database"));
  const db = connect(url);
  onTestFinished(() => db.$disconnect().then(close));
  const live = await query(url, `SELECT dictionary FROM "Publication" WHERE status = 'PUBLISHED' ORDER BY id`);
  await migrate(url, migrationsDir);

  const revisions = await db.revision.findMany({ include: { currentOf: true } });
  expect(new Set(revisions.map(({ currentOf }) => currentOf?.redo))).toEqual(new Set(["profile", undefined]));
  for (const revision of revisions) {
    const { variables, checks } = await loadProfile(db, revision);
    expect([variables.length, checks.length]).toEqual([5, 92]);
    for (const variable of variables)
      expect(variable).toMatchObject({ min: null, max: null, mean: null, frequencies: null });
  }
  const drafts = await db.publication.findMany({ where: { open: true, classification: "Official Use" } });
  expect(drafts).toMatchObject(Array(2).fill({ status: "DRAFT", dictionary: null, signedBy: null }));

  // What is live must still be read back as it was signed.
  const published = await db.publication.findMany({ where: { status: "PUBLISHED" }, orderBy: { id: "asc" } });
  expect(published.map((one) => studyOf(one).dictionary)).toStrictEqual(
    live.rows.map((row) => JSON.parse(row.dictionary)),
  );
  for (const { dictionary, classification } of published)
    expect(showsTooFew(dictionary)).toBe(classification === "Official Use");
});

import { expect, onTestFinished, test } from "vitest";
import { makeChange } from "@/lib/application/make-change";
import { connect } from "@/lib/core/db/client";
import { applyMigrations, knownMigrations, migrate, openConnection } from "@/lib/core/db/migrate";
import { readSetting } from "@/lib/core/db/settings";
import { storedReadmes } from "@/lib/core/db/stored";
import { currentClassification } from "@/lib/core/surveys/survey-state";
import { awaitingPurge } from "@/lib/features/restriction/purge";
import { describeReach, isInForce, unansweredRestrictions } from "@/lib/features/restriction/rules";
import { loadSurveys } from "@/lib/features/surveys/load-surveys";
import { migrationsDir, startDatabase } from "@/tests/support/database";

const day = (number) => `2026-03-${String(number).padStart(2, "0")}T00:00:00Z`;

/** A database as the first release left it, with shorthand for its rows. */
async function formatOne() {
  const { url, close } = await startDatabase();
  const client = await openConnection(url);
  await applyMigrations(client, migrationsDir, (await knownMigrations(migrationsDir)).slice(0, 2));
  const insert = (table, row) =>
    client.query(
      `INSERT INTO "${table}" (${Object.keys(row).map((name) => `"${name}"`)}) VALUES (${Object.keys(row).map((_, index) => `$${index + 1}`)})`,
      Object.values(row),
    );
  const event = (surveyId, type, on, details, subject = surveyId) =>
    insert("AuditEvent", { surveyId, type, at: day(on), details, subject, actor: "Ana", summary: "" });

  async function survey(id, rest = {}) {
    const [country, year, ...words] = id.toUpperCase().split("_");
    await insert("Slot", { id, country, year, seen: [], marks: [] });
    await insert("Survey", {
      id,
      country,
      year,
      name: words.join("-"),
      panel: words.includes("PANEL"),
      slotId: id,
      ...rest,
    });
  }
  async function version(surveyId, adaptation, { on = 0, as = "Official Use", flagged = false, readme = "r" } = {}) {
    const id = `${surveyId}/1/${adaptation}`;
    await insert("Version", {
      ...{ id, surveyId, name: id, master: 1, adaptation, path: id, discoveredAt: day(1), filesToken: "t" },
      ...{ files: "[]", warnings: "[]", suggestions: "{}", readmes: "[]", readmeDigest: readme, wordingDigest: "w" },
      ...{ parsed: "Official Use", basis: "field", rule: "", readsConfidential: false, restricted: flagged && !on },
    });
    await insert("Revision", {
      ...{
        id,
        versionId: id,
        sha256: id,
        size: 1,
        ingestedAt: day(1),
        tableVersion: 0,
        rows: 1,
        householdLevel: false,
      },
      ...{
        warnings: "[]",
        dictionaryDigest: "d",
        losses: "[]",
        unknownColumns: [],
        rowsOfOtherCountry: 0,
        rowsOfOtherYear: 0,
      },
      ...(on && { classification: as, approvedBy: "Ana", approvedAt: day(on), restricted: flagged }),
    });
    await client.query(`UPDATE "Version" SET "currentId" = id WHERE id = $1`, [id]);
    if (on) await event(surveyId, "version.approved", on, { sha256: id, readmeDigest: "r", classification: as });
  }
  const restriction = (surveyId, on, scope = "survey", purgedAt = day(on)) =>
    insert("Restriction", { surveyId, scope, at: day(on), purgedAt, by: "Ben", cause: "A letter" });

  async function upgrade() {
    await client.end();
    await migrate(url, migrationsDir);
    const db = connect(url);
    onTestFinished(() => db.$disconnect().then(close));
    return db;
  }
  return { insert, event, survey, version, restriction, upgrade };
}

test("every restriction of the first release stands, and what that release left open by mistake is closed", async () => {
  const old = await formatOne();
  await old.survey("gha_2010_open");
  await old.version("gha_2010_open", 1, { on: 2 });

  // A series, of which one survey was reopened, another came later, and the panel was missed.
  await old.survey("ken_2016_lfs");
  await old.version("ken_2016_lfs", 1, { on: 2, flagged: true });
  await old.version("ken_2016_lfs", 2, { on: 6 });
  await old.version("ken_2016_lfs", 3, { flagged: true });
  await old.restriction("ken_2016_lfs", 4);
  await old.survey("ken_2017_lfs", { restricted: true });
  await old.version("ken_2017_lfs", 1, { on: 2, flagged: true });
  await old.restriction("ken_2017_lfs", 4, "series");
  await old.survey("ken_2018_lfs", { restricted: true });
  await old.version("ken_2018_lfs", 1, { flagged: true });
  await old.survey("ken_2015_lfs_panel");
  await old.version("ken_2015_lfs_panel", 1, { on: 2 });
  await old.version("ken_2015_lfs_panel", 2, { on: 5 });

  // Reopened by a machine whose clock was behind, and a version that came afterwards.
  await old.survey("rwa_2018_lfs");
  await old.version("rwa_2018_lfs", 1, { on: 2 });
  await old.version("rwa_2018_lfs", 2);
  await old.restriction("rwa_2018_lfs", 3);
  // Restricted by such a machine, and not yet purged.
  await old.survey("uga_2019_unhs", { restricted: true });
  await old.version("uga_2019_unhs", 1, { on: 9, flagged: true });
  await old.restriction("uga_2019_unhs", 8, "survey", null);

  await old.survey("tha_2021_lfs");
  await old.version("tha_2021_lfs", 1, { on: 10, readme: "changed" });
  await old.survey("zmb_2019_lfs");
  await old.version("zmb_2019_lfs", 1, { on: 12, as: "Confidential" });
  await old.version("zmb_2019_lfs", 2, { on: 11 });
  await old.event("zmb_2019_lfs", "version.approved", 12, { classification: "Confidential", before: "Confidential" });
  await old.survey("zaf_2020_qlfs", { withheldReason: "Embargo" });
  await old.version("zaf_2020_qlfs", 1, { on: 2 });

  const restrictions = [{ surveyId: "ken_2016_lfs", scope: "country", cause: "Later", at: day(20) }];
  const traces = {
    versions: [],
    sent: [],
    restricted: [],
    restrictions,
    withheld: [{ surveyId: "gha_2010_open", reason: "Doubt" }],
  };
  await old.insert("Setting", { key: "restore", value: { madeAt: day(19), isLakeACopy: false, traces } });

  const db = await old.upgrade();
  const surveys = await loadSurveys(db);
  const states = surveys.flatMap((survey) =>
    survey.versions.map((version) => [
      version.id,
      currentClassification(version) ??
        (unansweredRestrictions(survey, version).length > 0 ? "needs a reason" : "free"),
    ]),
  );
  expect(Object.fromEntries(states)).toEqual({
    "gha_2010_open/1/1": "Official Use",
    "ken_2015_lfs_panel/1/1": "Confidential",
    "ken_2015_lfs_panel/1/2": "Confidential",
    "ken_2016_lfs/1/1": "Confidential",
    "ken_2016_lfs/1/2": "Official Use",
    "ken_2016_lfs/1/3": "needs a reason",
    "ken_2017_lfs/1/1": "Confidential",
    "ken_2018_lfs/1/1": "needs a reason",
    "rwa_2018_lfs/1/1": "Official Use",
    "rwa_2018_lfs/1/2": "free",
    "tha_2021_lfs/1/1": "Confidential",
    "uga_2019_unhs/1/1": "Confidential",
    "zaf_2020_qlfs/1/1": "Official Use",
    "zmb_2019_lfs/1/1": "Confidential",
    "zmb_2019_lfs/1/2": "Confidential",
  });
  const reworded = await db.version.findMany({ where: { hasNewWording: true } });
  expect(reworded.map(({ id, approvedReadmes }) => [id, storedReadmes.parse(approvedReadmes).length])).toEqual([
    ["tha_2021_lfs/1/1", 1],
  ]);
  const inForce = surveys.flatMap((survey) => survey.restrictions.filter(isInForce).map(describeReach));
  expect(inForce).toContain("every LFS of KEN");
  expect(inForce).not.toContain("ken_2016_lfs");
  expect(surveys.flatMap(({ withheldReason }) => withheldReason ?? [])).toEqual(["Embargo"]);
  expect((await awaitingPurge(db)).map(describeReach)).toEqual([
    "uga_2019_unhs",
    "tha_2021_lfs",
    "zmb_2019_lfs",
    "zaf_2020_qlfs",
  ]);
  expect((await readSetting(db, "restore")).traces.log.map(describeReach)).toEqual(
    expect.arrayContaining(["every survey of KEN", "gha_2010_open"]),
  );

  await makeChange(db, { name: "Test" }, async (change) =>
    change.touch((await change.tx.survey.findMany()).map(({ id }) => id)),
  );
  const open = await db.revision.findMany({ where: { isClosed: false }, orderBy: { id: "asc" } });
  expect(open.map(({ id }) => id)).toEqual([
    "gha_2010_open/1/1",
    "ken_2016_lfs/1/2",
    "rwa_2018_lfs/1/1",
    "rwa_2018_lfs/1/2",
  ]);
});

import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { executeRun } from "@/jobs/runner/execute-run";
import { postCard } from "@/lib/adapters/teams/post-card";
import { writeSetting } from "@/lib/core/db/settings";
import { cardOf } from "@/lib/features/inbox/notices";
import { watchInbox } from "@/lib/features/inbox/watch-inbox";
import { startTeamsStandIn } from "@/tests/stand-ins/teams";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { crash, makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [GHA, KEN, THA] = ["GHA_2017_GLSS", "KEN_2016_LFS", "THA_2021_LFS"].map((survey) => named(survey));
const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000);

let teams;
beforeAll(async () => void (teams = await startTeamsStandIn()));
afterAll(() => teams.close());
beforeEach(() => void ((teams.cards.length = 0), (teams.flow.state = "on")));

function watchedWorld() {
  const world = makeWorld(database, { env: { GLD_TEAMS_WEBHOOK: teams.webhook } });
  const watch = watchInbox(world.services);
  /** What a worker does at a heartbeat. Returns the titles of the messages that it posted. */
  async function beat(now?) {
    const before = teams.cards.length;
    await watch(now);
    await world.work({ job: "notify" });
    return teams
      .messages()
      .slice(before)
      .map(([title]) => title.replace("GLD Curator: ", ""));
  }
  return { ...world, beat };
}

test("a run makes one message, with links to the public address, and nothing is told twice", async () => {
  const world = watchedWorld();
  await writeSetting(world.db, "entra", { publicUrl: "https://curator.example.org" });
  for (const name of [GHA, KEN]) world.library.add(name);
  await world.sync();
  expect(await world.beat()).toEqual(["2 new reviews"]);
  expect(teams.messages()[0]).toEqual(expect.arrayContaining([GHA, KEN]));
  expect(JSON.stringify(teams.cards[0])).toContain(
    `https://curator.example.org/inbox?item=${encodeURIComponent(`version:${await world.idOf(KEN)}`)}`,
  );

  await world.sync();
  await world.approve(GHA);
  expect(await world.beat()).toEqual([]);
  expect(await world.db.run.count({ where: { job: "notify" } })).toBe(1);

  // A new file for a version that was dealt with is news again, and the stacking change goes with it.
  world.library.add(GHA, { rows: 5 });
  await world.sync();
  expect(await world.beat()).toEqual(["2 new reviews"]);
  expect(teams.messages()[1]).toEqual(expect.arrayContaining([GHA, "GHA-2017"]));
  expect(teams.messages()[1]).not.toContain(KEN);
});

test("a monthly job's drafts make one message, but a disclosure risk waits for no job", async () => {
  const world = watchedWorld();
  for (const name of [GHA, KEN, THA]) world.library.add(name);
  await world.takeIn();
  await world.deposit(THA);

  await world.decide("runMonthlyJob", { subject: "surveys" });
  const posted = [];
  for (let run; (run = await world.db.run.findFirst({ where: { status: "QUEUED" } }));) {
    await executeRun(world.services, run.id);
    posted.push(...(await world.beat()));
  }
  expect(posted).toEqual(["2 pending sign-offs"]);

  await world.decide("approveVersions", {
    versions: [await world.shown(THA)],
    classification: "Confidential",
    reason: "The office asked",
  });
  expect(await world.db.run.count({ where: { status: "QUEUED" } })).toBeGreaterThan(0);
  expect(await world.beat()).toEqual(["2 disclosure risks"]);
});

test("an open disclosure risk is repeated each day, since a workflow can accept a card and lose it", async () => {
  const world = watchedWorld();
  world.library.add(THA);
  await world.takeIn();
  await world.deposit(THA);
  const versions = [await world.shown(THA)];
  await world.act("approveVersions", { versions, classification: "Confidential", reason: "The office asked" });
  const atHour = (hour) => world.beat(inMinutes(60 * hour));

  teams.flow.state = "failing";
  expect(await atHour(0)).toEqual([]);
  const run = await world.db.run.findFirst({ where: { job: "notify" } });
  expect(run.outcome).toMatch(/^Sent \d items? to the Teams workflow/);
  teams.flow.state = "on";
  const posted = [];
  for (const hour of [23, 25, 26, 48, 50]) posted.push(await atHour(hour));
  expect(posted).toEqual([[], ["1 disclosure risk"], [], [], ["1 disclosure risk"]]);

  await world.act("withdraw", {
    id: (await world.db.publication.findFirst({ where: { status: "PUBLISHED" } })).id,
    reason: "Restricted",
  });
  expect(await atHour(100)).not.toContainEqual(expect.stringContaining("risk"));
});

test("news is held for an hour at most while jobs go on", async () => {
  const world = watchedWorld();
  world.library.add(GHA);
  await world.sync();
  await world.decide("checkCatalog", {});
  expect(await world.beat()).toEqual([]);
  expect(await world.beat(inMinutes(61))).toEqual(["1 new review"]);
});

test.for(["down", "throttled", "off"])(
  "a webhook that is %s loses no notice, and fails no other job",
  async (state) => {
    const world = watchedWorld();
    teams.flow.state = state;
    world.services.library.list = crash;
    await world.sync();
    expect(await world.beat()).toEqual([]);
    const failed = await world.db.run.findMany({ where: { status: "FAILED" }, orderBy: { id: "asc" } });
    expect(failed).toMatchObject([{ job: "sync", outcome: "Input/output error" }, { job: "notify" }]);
    expect(JSON.stringify([failed, await world.db.runEvent.findMany()])).not.toContain(teams.signature);

    teams.flow.state = "on";
    expect(await world.beat()).toEqual([]);
    expect(await world.beat(inMinutes(16))).toEqual(["1 failure"]);
    expect(teams.messages()[0].slice(2)).toEqual(["Daily job", "Input/output error"]);
    expect(await world.inbox()).toEqual(["failed-job Daily job"]);
  },
);

test("without a webhook nothing is asked for", async () => {
  const world = makeWorld(database);
  world.library.add(GHA);
  await world.sync();
  expect(await watchInbox(world.services)()).toEqual([]);
});

test("thousands of long items fit in a card, where people's text is never read as Markdown", async () => {
  const title = '[Sign in](https://example.org) <at>all</at> "}],"x":"';
  const notices = ["risk", "failure", "review", "sign-off"].flatMap((topic) =>
    Array.from({ length: 700 }, (_, index) => ({ topic, key: `run:${index}`, title, detail: "𝔘\u0001".repeat(900) })),
  );
  await postCard(teams.webhook, cardOf(notices, "https://curator.example.org"));

  const [card] = teams.cards;
  expect(new Set(card.body.flatMap(({ type, inlines }) => [type, inlines[0].type]))).toEqual(
    new Set(["RichTextBlock", "TextRun"]),
  );
  expect(teams.messages()[0]).toEqual(
    expect.arrayContaining([
      "700 disclosure risks",
      "700 pending sign-offs",
      title,
      expect.stringMatching(/^And 69\d more/),
    ]),
  );
});

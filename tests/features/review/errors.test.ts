import { describe, expect, test } from "vitest";
import { reviewVersion } from "@/lib/application/version-review";
import { listContents } from "@/lib/features/publishing/drafts/draft-contents";
import { describeGroup } from "@/lib/features/review/bulk-approval";
import { answeredReturn } from "@/lib/features/review/returns";
import { reviewStatusOf } from "@/lib/features/review/review-status";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { aSurvey, aVersion } from "@/tests/support/survey-states";
import { makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [V1, V2, V3] = [1, 2, 3].map((adaptation) => named("KEN_2016_LFS", adaptation));
const [Y2017, Y2018, OTHER_SERIES] = ["KEN_2017_LFS", "KEN_2018_LFS", "KEN_2019_IHBS"].map((survey) => named(survey));

/** Of 100 rows, so many share one pid. */
const sharing = (name, rows) => ({
  rows: 100,
  columns: { pid: ["str", Array.from({ length: 100 }, (_, row) => `${name}#${row < rows ? 0 : row}`)] },
});

async function synced(shared) {
  const world = makeWorld(database);
  for (const [name, rows] of Object.entries(shared)) world.library.add(name, sharing(name, rows));
  await world.sync();
  const statusOf = async (name) => (await world.db.version.findFirst({ where: { name } })).standing;
  async function onCurrentFile(command, name, more) {
    const { id, current } = (await world.find(name)).version;
    return world.act(command, { versionId: id, revisionId: current.id, reason: "Known", ...more });
  }
  return {
    ...world,
    statuses: (...names) => Promise.all(names.map(statusOf)),
    waive: (name, forSeries = false) => onCurrentFile("waiveCheck", name, { checkId: "pid-unique", forSeries }),
    removeWaiver: (name) => onCurrentFile("removeWaiver", name, { checkId: "pid-unique" }),
    sendBack: (name) => onCurrentFile("returnVersion", name, { reason: "Use the final weights" }),
  };
}

describe("an error in the data", () => {
  test("stops bulk approval, needs a reason, and is named in the inbox and at each sign-off", async () => {
    const world = await synced({ [V1]: 4 });
    await world.takeIn();
    expect([await world.marks("all"), await world.inbox()]).toEqual([{}, [`decision ${V1}`]]);
    expect((await world.db.version.findFirst()).standingNote).toMatch(/identifiers are repeated.*4 rows/);
    await expect(world.approve(V1)).rejects.toMatchObject({ code: "REASON_NEEDED" });

    await world.approve(V1, "Official Use", "Twins");
    await world.approveSlot("KEN-2016");
    const drafts = [await world.draft(V1), await world.draftRelease("ouo")];
    const errors = await Promise.all(drafts.map(async ({ id }) => (await listContents(world.db, [id]))[0].errors));
    expect(errors).toEqual([[expect.stringContaining("4 rows")], [expect.stringMatching(`^${V1}: .*4 rows`)]]);
  });

  test("is one decision for the versions of a series that have it, whatever its size", async () => {
    const world = await synced({ [V1]: 4, [Y2017]: 6, [Y2018]: 0, [OTHER_SERIES]: 4 });
    expect(await world.inbox()).toEqual([
      "decision KEN LFS, 2 versions",
      `decision ${OTHER_SERIES}`,
      `new-version ${Y2018}`,
    ]);
    const { groupKey } = (await world.find(V1)).version.row;
    expect((await describeGroup(world.db, groupKey)).versions).toMatchObject([
      { name: V1, found: [expect.stringContaining("4 rows")] },
      { name: Y2017, found: [expect.stringContaining("6 rows")] },
    ]);
  });

  test("may be there in a file that was not checked, so that is not clean", () => {
    const version = aVersion(1, { confirmed: null, revision: { errors: null } });
    expect(reviewStatusOf(aSurvey([version]), version).reviewStatus).toBe("needs-decision");
  });
});

describe("a waiver", () => {
  test("carries to later versions while the result is the same, until it is removed", async () => {
    const world = await synced({ [V1]: 4, [V2]: 4, [Y2017]: 4 });
    await world.waive(V2);
    expect(await world.statuses(V1, V2, Y2017)).toEqual(["needs-decision", "clean", "needs-decision"]);

    world.library.add(V3, sharing(V3, 4));
    await world.sync();
    const { checks, reviewStatus } = await reviewVersion(world.db, "deposit", { name: V3 });
    expect([reviewStatus, checks.find(({ id }) => id === "pid-unique")]).toMatchObject([
      "clean",
      { result: "waived", waiver: { by: "Ana", reach: "carried" } },
    ]);

    world.library.writeData(V3, sharing(V3, 5));
    await world.sync();
    expect(await world.statuses(V3)).toEqual(["needs-decision"]);
    await world.removeWaiver(V2);
    expect(await world.statuses(V2)).toEqual(["needs-decision"]);
  });

  test("for a series covers its other years, but not a far larger fault or another series", async () => {
    const names = [V1, Y2017, Y2018, OTHER_SERIES];
    const world = await synced({ [V1]: 4, [Y2017]: 8, [Y2018]: 9, [OTHER_SERIES]: 4 });
    await world.waive(V1, true);
    expect(await world.statuses(...names)).toEqual(["clean", "clean", "needs-decision", "needs-decision"]);

    const shown = await world.shown(Y2017);
    await world.removeWaiver(V1);
    expect(await world.statuses(...names)).toEqual(Array(4).fill("needs-decision"));
    await expect(world.act("approveVersions", { versions: [shown], reason: "Fine" })).rejects.toMatchObject({
      code: "STALE",
    });
  });
});

test("a fix that arrives as a new folder is marked with what was asked, and is not approved in bulk", async () => {
  const world = await synced({ [V1]: 0 });
  await world.sendBack(V1);
  world.library.add(V2);
  await world.takeIn();
  expect([await world.inbox(), await world.marks("all")]).toEqual([[`resubmitted ${V2}`], {}]);
  const { survey, version } = await world.find(V2);
  expect(version.row.standingNote).toBe("Ana returned V01_M_V01_A and asked: Use the final weights.");
  expect(answeredReturn(survey, version).revision.id).toBe((await world.find(V1)).version.current.id);

  await world.approve(V2);
  world.library.add(V3);
  await world.sync();
  expect(await world.statuses(V2, V3)).toEqual(["approved", "clean"]);
});

test("a newer version that was there before the return is no answer to it", async () => {
  const world = await synced({ [V1]: 0, [V2]: 0 });
  await world.sendBack(V1);
  await world.sync();
  expect(await world.statuses(V1, V2)).toEqual(["returned", "clean"]);
});

test("a profile from before errors were kept is made again by the next daily job", async () => {
  const world = await synced({ [V1]: 4 });
  await world.db.$executeRaw`UPDATE "Revision" SET errors = NULL`;
  await world.sync();
  expect((await world.find(V1)).version.current.errors).toMatchObject([{ id: "pid-unique" }]);
});

test("a draft that was made from an outdated profile is prepared again with the new one", async () => {
  const world = await synced({ [V1]: 0 });
  await world.takeIn();
  const { digest } = await world.draft(V1);
  await world.db.$executeRaw`UPDATE "Profile" SET variables = replace(variables, '"label":null', '"label":"Old"')`;
  expect((await world.draft(V1)).digest).not.toBe(digest);

  await world.act("redoStage", { stage: "profile", versionIds: [] });
  expect((await world.publicationOf(V1)).digest).toBe(digest);
});

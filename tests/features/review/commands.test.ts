import { describe, expect, test } from "vitest";
import { perform } from "@/lib/application/make-change";
import { asPreviewed, makePreview } from "@/lib/application/preview";
import { commands } from "@/lib/application/registry";
import { reviewVersion } from "@/lib/application/version-review";
import { roles } from "@/lib/core/roles";
import { inboxFilter, listInbox } from "@/lib/features/inbox/list-inbox";
import { describeGroup } from "@/lib/features/review/bulk-approval";
import { withDatabase } from "@/tests/support/database";
import { named, READMES } from "@/tests/support/library";
import { ana, ben, makeWorld } from "@/tests/support/world";

const database = withDatabase();
const [V1, V2] = [1, 2].map((adaptation) => named("KEN_2016_LFS", adaptation));
const OTHER = named("GHA_2017_GLSS");

async function synced(versions) {
  const world = makeWorld(database);
  for (const [name, options] of Object.entries(versions)) world.library.add(name, options);
  await world.sync();
  return world;
}

test("every command refuses each role below its own, in a rehearsal too", async () => {
  const { curator } = makeWorld(database);
  for (const command of Object.values(commands)) {
    for (const role of roles.slice(0, roles.indexOf(command.role))) {
      for (const run of [perform, makePreview])
        await expect(run(curator, { name: "Eve", role }, command, {})).rejects.toMatchObject({ code: "ROLE_NEEDED" });
    }
  }
});

describe("approving versions", () => {
  test("one that is not clean needs a classification and a reason, which go on record with the hashes", async () => {
    const world = await synced({ [V1]: { readme: "unfilled" } });
    await expect(world.approve(V1)).rejects.toMatchObject({ code: "CLASSIFICATION_NEEDED" });
    await expect(world.approve(V1, "Official Use", "  ")).rejects.toMatchObject({ code: "REASON_NEEDED" });

    const { sha256, readmeDigest } = await world.shown(V1);
    await world.approve(V1, "Official Use", "The office's e-mail");
    expect(await world.record(V1)).toMatchObject({ classification: "Official Use", parsed_classification: null });
    expect(await world.db.auditEvent.findMany({ where: { type: "version.approved" } })).toMatchObject([
      { actor: "Ana", subject: V1, reason: "The office's e-mail", details: { sha256, readmeDigest } },
    ]);
  });

  test("a named list is approved whole or not at all", async () => {
    const world = await synced({ [OTHER]: {}, [V1]: { columns: { countrycode: ["str", "UGA"] } } });
    await expect(
      world.act("approveVersions", { versions: [await world.shown(OTHER), await world.shown(V1)] }),
    ).rejects.toThrow(/country code is not KEN in 3 rows/);
    expect((await world.record(OTHER)).classification).toBeNull();
  });

  test.for([
    ["data file", (library) => library.writeData(V1, { mark: "new" })],
    ["READMEs", (library) => library.writeReadme(V1, `${READMES.official}A new line`)],
  ])("it is refused if the %s changed since it was shown, and bulk approval skips it", async ([what, change]) => {
    const world = await synced({ [V1]: {}, [OTHER]: {} });
    const versions = [await world.shown(V1), await world.shown(OTHER)];
    change(world.library);
    await world.sync();

    await expect(world.act("approveVersions", { versions })).rejects.toThrow(`The ${what} of ${V1} changed`);
    expect(await world.act("approveClean", { versions })).toMatchObject({ approved: [OTHER], skipped: [{ name: V1 }] });
  });

  test("one that was deleted before anyone approved it is not clean, and does not hide the version before", async () => {
    const world = await synced({ [V1]: {}, [V2]: {} });
    world.library.remove(V2);
    await world.sync();
    expect(await world.inbox()).toEqual([`new-version ${V1}`, `missing ${V2}`]);
    await world.takeIn();
    expect(await world.marks("all")).toEqual({ [V1]: 3 });
  });

  test("approving again does not undo a correction", async () => {
    const world = await synced({ [V1]: {} });
    await world.approve(V1, "Confidential", "The office asked");
    expect(await world.approve(V1, undefined, "Again")).toEqual({ approved: [] });
  });

  test("versions with the same wording, however saved, are one item and one decision", async () => {
    const resaved = Buffer.from(`\ufeff${READMES.prose.replace(" on ", "\r\non ")}\r\n`, "utf16le");
    const world = await synced({
      [V1]: { readme: "prose" },
      [V2]: { readme: "prose" },
      [named("KEN_2019_LFS")]: { readme: resaved },
      [OTHER]: { readme: "prose" },
    });
    const { rows } = await listInbox(world.db, "deposit", inboxFilter.parse({}));
    expect(rows.map(({ title }) => title)).toEqual(["KEN LFS, 3 versions", OTHER]);

    const { versions } = await describeGroup(world.db, rows[0].key.slice("group:".length));
    await world.act("approveVersions", {
      versions: versions.map(({ shown }) => shown),
      reason: "On the office's site",
      stack: true,
    });
    expect(Object.keys(await world.marks("ouo"))).toEqual([V2, named("KEN_2019_LFS")]);
    expect(await world.inbox()).toEqual([`decision ${OTHER}`]);
  });
});

describe("deciding slots", () => {
  test("a decision made on a stale page is refused", async () => {
    const world = await synced({ [V1]: {}, [V2]: {} });
    await world.approve(V1);
    const slot = await world.shownSlot("KEN-2016");
    await world.approve(V2);
    await expect(world.act("approveSlots", { slots: [slot] })).rejects.toMatchObject({ code: "STALE" });
    expect(await world.act("approveRoutineSlots", { slots: [slot] })).toMatchObject({ approved: [] });
  });

  test("an override takes only approved versions of its own slot, one a survey", async () => {
    const world = await synced({ [V1]: {}, [V2]: {}, [OTHER]: {} });
    await expect(world.override("KEN-2016", [V1])).rejects.toMatchObject({ code: "NOT_ELIGIBLE" });
    await world.takeIn();
    await expect(world.override("KEN-2016", [OTHER])).rejects.toMatchObject({ code: "NOT_ELIGIBLE" });
    await expect(world.override("KEN-2016", [V1, V2])).rejects.toMatchObject({ code: "SAME_SURVEY_TWICE" });
  });

  test("an override is flagged when a new file of its version is approved", async () => {
    const world = await synced({ [V1]: {} });
    await world.takeIn();
    world.library.writeData(V1, { mark: "new" });
    await world.sync();
    await world.override("KEN-2016", [V1]);
    await world.approve(V1);
    expect(await world.inbox()).toEqual(["contested KEN-2016"]);
  });

  test("withholding one survey of a contested slot does not hand it to the other in bulk", async () => {
    const world = await synced({ [named("TZA_2014_ILFS-TAN")]: {}, [named("TZA_2014_ILFS-ZNZ")]: {} });
    await world.act("withhold", { surveyId: "tza_2014_ilfs_tan", reason: "Doubts" });
    await world.takeIn();
    expect([await world.marks("all"), await world.inbox()]).toEqual([{}, ["contested TZA-2014"]]);
  });

  test("an override outlasts bulk approval, and naming the slot lifts it", async () => {
    const world = await synced({ [V1]: {} });
    await world.takeIn();
    await world.override("KEN-2016", []);
    world.library.add(V2);
    await world.takeIn();
    expect([await world.marks("all"), await world.inbox()]).toEqual([{}, ["contested KEN-2016"]]);

    await world.approveSlot("KEN-2016");
    expect(await world.marks("all")).toEqual({ [V2]: 3 });
  });
});

describe("consequences first", () => {
  test("a rehearsal tells what enters, leaves and lapses, and saves nothing", async () => {
    const world = await synced({ [V1]: { rows: 2 } });
    await world.takeIn();
    await world.sign(V1);
    world.library.add(V2, { rows: 5 });
    await world.sync();
    const state = async () => [
      await world.db.auditEvent.count(),
      await world.db.run.count(),
      await world.db.revision.findMany({ orderBy: { id: "asc" } }),
      await world.db.publication.findMany(),
    ];
    const before = await state();

    const input = {
      versions: [await world.shown(V2)],
      classification: "Confidential",
      reason: "New terms",
      stack: true,
    };
    const { consequences } = await makePreview(world.curator, ana, commands.approveVersions, input);
    expect(consequences).toEqual({
      stacks: {
        all: { entering: [{ name: V2, rows: 5 }], leaving: [{ name: V1, rows: 2 }] },
        ouo: { entering: [], leaving: [{ name: V1, rows: 2 }] },
      },
      restricted: ["ken_2016_lfs"],
      lapsing: [V1],
      exposed: [],
      waiting: [],
    });
    expect(await state()).toEqual(before);

    await world.act("approveVersions", input);
    expect(await world.stacks()).toEqual({ all: { [V2]: 5 }, ouo: {} });
  });

  test("if someone else decides on the slot meanwhile, it says who and saves nothing", async () => {
    const world = await synced({ [V1]: {}, [V2]: {}, [OTHER]: {} });
    const input = { versions: [await world.shown(V2)], stack: true };
    const { lastEvent } = await makePreview(world.curator, ana, commands.approveVersions, input);
    const confirm = () => perform(world.curator, ana, asPreviewed(commands.approveVersions, lastEvent), input);

    await world.act(
      "approveVersions",
      { versions: [await world.shown(OTHER), await world.shown(V1)], stack: true },
      ben,
    );
    await expect(confirm()).rejects.toThrow(`Meanwhile, Ben approved ${V1}`);
    expect((await world.record(V2)).classification).toBeNull();
  });
});

describe("working together", () => {
  test("a returned version leaves the inbox and bulk approval until its authors change it", async () => {
    const world = await synced({ [V1]: {} });
    const { version } = await world.find(V1);
    await world.act("returnVersion", {
      versionId: version.id,
      revisionId: version.current.id,
      reason: "The weights are off",
    });
    await world.takeIn();
    expect([await world.inbox(), await world.inbox({ kind: "returned" }), await world.marks("all")]).toEqual([
      [],
      [`returned ${V1}`],
      {},
    ]);

    world.library.writeData(V1, { mark: "fixed" });
    await world.takeIn();
    expect([await world.inbox(), await world.marks("all")]).toEqual([[`resubmitted ${V1}`], {}]);
  });

  test("only a flagged check can be waived, and a file with another result is flagged again", async () => {
    const duplicates = (mark) => ({ columns: { pid: ["str", [`${mark}#1`, `${mark}#1`, `${mark}#2`]] } });
    const world = await synced({ [V1]: duplicates("old") });
    const checks = async () => (await reviewVersion(world.db, "deposit", { name: V1 })).checks;
    const { version } = await world.find(V1);
    const waive = ({ id }) =>
      world.act("waiveCheck", { versionId: version.id, revisionId: version.current.id, checkId: id, reason: "Known" });
    const flagged = (await checks()).find(({ result, id }) => result === "flagged" && id.includes("pid"));

    await expect(waive((await checks()).find(({ result }) => result === "not-checked"))).rejects.toMatchObject({
      code: "STALE",
    });
    await waive(flagged);
    expect((await checks()).find(({ id }) => id === flagged.id)).toMatchObject({
      result: "waived",
      waiver: { by: "Ana", reason: "Known" },
    });

    world.library.writeData(V1, { columns: { pid: ["str", "new#1"] } });
    await world.sync();
    expect((await checks()).find(({ id }) => id === flagged.id).result).toBe("flagged");
  });

  test("items are assigned to people who have signed in, and can be filtered by owner", async () => {
    const world = await synced({ [V1]: {}, [OTHER]: {} });
    const input = { item: `version:${await world.idOf(V1)}`, title: V1, owner: "Ben" };
    await expect(world.act("assign", input)).rejects.toMatchObject({ code: "UNKNOWN_PERSON" });
    await world.db.person.create({ data: { name: "Ben" } });
    await world.act("assign", input);
    expect([await world.inbox({ owner: "Ben" }), await world.inbox({ owner: "-" })]).toEqual([
      [`new-version ${V1}`],
      [`new-version ${OTHER}`],
    ]);
  });
});

import { createHash } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { withDatabase } from "@/tests/support/database";
import { aPdf } from "@/tests/support/documents";
import { named } from "@/tests/support/library";
import { ana, ben, crash, interrupt, makeWorld } from "@/tests/support/world";
import { unzip } from "@/tests/support/zip";

const database = withDatabase();
const V1 = named("KEN_2016_LFS");
const IDNO = `DDI_${V1}_WB`;
const RESTRICT = { surveyId: "ken_2016_lfs", scope: "survey", reason: "The office asked" };
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

async function approved(options = {}, worldOptions = {}) {
  const world = makeWorld(database, worldOptions);
  world.library.add(V1, options);
  world.library.write(V1, "Doc/Questionnaires/Questionnaire.pdf", aPdf());
  await world.takeIn();
  return world;
}

const manifestOf = (world) => JSON.parse(world.deposited(IDNO, "manifest.json"));
const documentsOf = async (world) =>
  (
    await Promise.all(
      manifestOf(world)
        .files.filter(({ name }) => name.endsWith(".zip"))
        .map(({ name }) => unzip(world.deposited(IDNO, name))),
    )
  ).flatMap(Object.keys);

describe("a deposit", () => {
  test("holds the signed record, the approved data file and a manifest of their checksums", async () => {
    const world = await approved();
    const publication = await world.deposit(V1);
    const manifest = manifestOf(world);

    expect(publication).toMatchObject({ status: "PUBLISHED", location: join(world.dataDir, "catalog", IDNO) });
    expect(world.deposited(IDNO, `${IDNO}.json`).toString()).toBe(publication.record);
    expect(world.deposited(IDNO, `${V1}_ALL.dta`)).toEqual(readFileSync(world.library.dataFileOf(V1)));
    expect(manifest).toMatchObject({
      access_policy: "licensed",
      classification: "Official Use",
      signed_digest: publication.digest,
    });
    expect(manifest.files.map(({ type }) => type)).toEqual(["dat/micro", "dat/micro", "doc/qst", "dat/micro"]);
    for (const { name, sha256: listed } of [manifest.record, ...manifest.files])
      expect(sha256(world.deposited(IDNO, name))).toBe(listed);
    expect(readdirSync(publication.location)).toHaveLength(7);
    expect(await documentsOf(world)).toEqual(["Questionnaire.pdf", "Where is this data from - ReadMe.txt"]);
    expect((await world.record(V1)).published).toBe(true);
  });

  test("of a Confidential version has no README", async () => {
    const world = await approved({ readme: "confidential" });
    await world.deposit(V1);
    expect(manifestOf(world)).toMatchObject({ access_policy: "licensed", classification: "Confidential" });
    expect(await documentsOf(world)).toEqual(["Questionnaire.pdf"]);
  });

  test("is made once, however often it is asked for", async () => {
    const world = await approved();
    const signed = await world.sign(V1);
    const send = vi.spyOn(world.services.catalog, "publish");
    await Promise.all([world.decide("publish", signed), world.decide("publish", signed)]);
    await world.work();
    await world.act("publish", signed);
    expect(send).toHaveBeenCalledOnce();
    expect((await world.draft(V1)).id).toBe(signed.id);
  });

  test("counts for its own destination only", async () => {
    const world = await approved();
    await world.deposit(V1);
    await world.db.publication.updateMany({ data: { destination: "rehearsal" } });
    expect((await world.record(V1)).published).toBe(false);
    expect((await world.draft(V1)).status).toBe("DRAFT");
    await world.db.publication.updateMany({ data: { destination: "rehearsal" } });
    expect(await world.inbox()).toEqual([]);
  });
});

describe("people decide on exact bytes", () => {
  test("a draft takes only an approved revision", async () => {
    const world = await approved();
    world.library.writeData(V1, { mark: "new" });
    await world.sync();
    await expect(world.draft(V1)).rejects.toMatchObject({ code: "NOT_DRAFTABLE" });
  });

  test("a sign-off names the digest that was shown, and nothing unsigned is sent", async () => {
    const world = await approved();
    const { id, digest } = await world.draft(V1);
    await expect(world.act("publish", { id, digest })).rejects.toMatchObject({ code: "NOT_SIGNED" });

    world.library.write(V1, "Doc/Technical/Sampling.txt", "Two stages");
    await world.sync();
    await expect(world.act("signOff", { id, digest })).rejects.toMatchObject({ code: "STALE" });
  });

  const changes = {
    "the data file": (library) => library.writeData(V1, { mark: "new" }),
    "the program": (library) => appendFileSync(join(library.folderOf(V1), `Programs/${V1}_ALL.do`), "* One more line"),
    "a document": (library) => library.write(V1, "Doc/Questionnaires/Questionnaire.pdf", aPdf("And last month?")),
    "the README": (library) => library.writeReadme(V1, "confidential"),
    "a sibling's README": (library) => library.add(named("KEN_2016_LFS", 2), { readme: "confidential" }),
    "the data file's presence": (library) => library.remove(V1, "Data"),
  };

  test.for(Object.keys(changes))("a change to %s that no daily job has seen stops the publication", async (what) => {
    const world = await approved();
    const signed = await world.sign(V1);
    changes[what](world.library);
    await world.act("publish", signed);

    expect(world.deposits()).toEqual([]);
    expect(await world.publicationOf(V1)).toMatchObject({
      status: "DRAFT",
      signedBy: null,
      lapse: expect.stringMatching(/by Ana is no longer valid/),
    });
  });

  test("a data file that is swapped while it is being sent is not deposited", async () => {
    const world = await approved();
    const signed = await world.sign(V1);
    interrupt(world.services.library, "withLocalCopy", "before", () =>
      world.library.writeData(V1, { mark: "swapped" }),
    );
    await world.act("publish", signed);
    expect(world.deposits()).toEqual([]);
  });

  test("neither a touched file nor a new day voids a sign-off", async () => {
    const world = await approved();
    const signed = await world.sign(V1);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3 * 86_400_000, shouldAdvanceTime: true });
    try {
      world.library.add(V1);
      world.library.write(V1, "Doc/Questionnaires/Questionnaire.pdf", aPdf());
      await world.sync();
      await world.act("publish", signed);
    } finally {
      vi.useRealTimers();
    }
    expect(await world.publicationOf(V1)).toMatchObject({ ...signed, status: "PUBLISHED" });
  });

  test("with the second-person rule, whoever approved the version cannot sign it", async () => {
    const world = await approved({}, { secondPerson: true });
    await expect(world.sign(V1, { ...ana, name: "ANA" })).rejects.toMatchObject({ code: "SECOND_PERSON" });
    await world.sign(V1, ben);
    expect((await world.publicationOf(V1)).signedBy).toBe("Ben");
  });
});

describe("deposited means confirmed", () => {
  test("a catalog that shows something else is a failure, and Retry sends it again", async () => {
    const world = await approved();
    const { catalog } = world.services;
    const send = catalog.publish;
    const faulty = vi.spyOn(catalog, "publish").mockImplementation(async (...args) => {
      await send(...args);
      appendFileSync(join(world.dataDir, "catalog", IDNO, `${V1}_ALL.dta`), "junk");
    });
    const failed = await world.deposit(V1);
    expect(failed).toMatchObject({ status: "FAILED", problem: expect.stringMatching(/does not show/) });
    expect((await world.record(V1)).published).toBe(false);
    expect(await world.inbox()).toEqual([`failed-sending ${V1}`]);

    faulty.mockRestore();
    await world.act("publish", { id: failed.id, digest: failed.digest });
    expect((await world.record(V1)).published).toBe(true);
  });

  test("an earlier deposit stops counting once a later one has begun to overwrite it", async () => {
    const world = await approved();
    await world.deposit(V1);
    world.library.write(V1, "Doc/Technical/Sampling.txt", "Two stages");
    await world.sync();
    vi.spyOn(world.services.catalog, "readBack").mockResolvedValue(null);
    await world.deposit(V1);
    expect((await world.record(V1)).published).toBe(false);
  });
});

describe("the catalog and the record of it stay in step", () => {
  test("a deposit that someone moves away stops counting, and can be drafted again", async () => {
    const world = await approved();
    const { id, location } = await world.deposit(V1);
    rmSync(location, { recursive: true });
    await world.sync();
    expect([(await world.record(V1)).published, await world.inbox()]).toEqual([false, [`failed-sending ${V1}`]]);
    expect((await world.deposit(V1)).id).not.toBe(id);
    expect(await world.inbox()).toEqual([]);
  });

  test.for(["waiting", "being sent"])("a withdrawal is not undone by a replacement that is %s", async (state) => {
    const world = await approved();
    const { id } = await world.deposit(V1);
    world.library.write(V1, "Doc/Technical/Sampling.txt", "Two stages");
    await world.sync();
    await world.decide("publish", await world.sign(V1));
    const withdraw = () => world.decide("withdraw", { id, reason: "Wrong weights" }, ben);
    if (state === "waiting") await withdraw();
    else interrupt(world.services.library, "withLocalCopy", "before", withdraw);
    await world.work();
    expect(world.deposits()).toEqual([]);
    expect(await world.publicationOf(V1)).toMatchObject({
      status: "DRAFT",
      lapse: expect.stringContaining("Ben withdrew"),
    });
  });

  test("a library that is briefly out of reach costs no sign-off", async () => {
    const world = await approved();
    const signed = await world.sign(V1);
    renameSync(join(world.library.root, "KEN"), join(world.dataDir, "KEN"));
    await world.act("publish", signed);
    renameSync(join(world.dataDir, "KEN"), join(world.library.root, "KEN"));
    await world.act("publish", signed);
    expect(world.deposits()).toEqual([IDNO]);
  });

  test("a draft can be discarded, and withholding discards it", async () => {
    const world = await approved();
    await world.act("discardDraft", { id: (await world.draft(V1)).id });
    expect(await world.inbox()).toEqual([]);
    await world.sign(V1);
    await world.act("withhold", { surveyId: "ken_2016_lfs", reason: "Doubts" });
    expect([await world.inbox(), (await world.publicationOf(V1)).signedBy]).toEqual([[], null]);
  });
});

describe("after a restriction", () => {
  test("what was sent tops the inbox until it is withdrawn, and a Confidential replacement is drafted", async () => {
    const world = await approved();
    const sent = await world.deposit(V1);
    await world.act("restrict", RESTRICT);
    expect(await world.inbox()).toEqual([`exposure ${V1}`, `restricted ${V1}`, `sign-off ${V1}`]);
    expect(await world.publicationOf(V1)).toMatchObject({ status: "DRAFT", classification: "Confidential" });

    await expect(world.act("withdraw", { id: sent.id, reason: " " })).rejects.toMatchObject({ code: "BAD_INPUT" });
    await world.act("withdraw", { id: sent.id, reason: "Restricted" });
    expect(world.deposits()).toEqual([]);
    expect(await world.db.publication.findUnique({ where: { id: sent.id } })).toMatchObject({
      status: "WITHDRAWN",
      withdrawnBy: "Ana",
    });
    expect(await world.inbox()).toEqual([`restricted ${V1}`, `sign-off ${V1}`]);
  });

  test("depositing the replacement also ends the risk, and leaves no README behind", async () => {
    const world = await approved();
    await world.deposit(V1);
    await world.act("restrict", RESTRICT);
    await world.deposit(V1);
    expect(await world.inbox()).toEqual([`restricted ${V1}`]);
    expect(readdirSync(join(world.dataDir, "catalog", IDNO))).toHaveLength(6);
    expect(await documentsOf(world)).toEqual(["Questionnaire.pdf"]);
  });

  test("a failed attempt is a risk too, and cannot be retried", async () => {
    const world = await approved();
    vi.spyOn(world.services.catalog, "publish").mockImplementation(crash);
    const { id, digest } = await world.deposit(V1);
    await world.act("restrict", RESTRICT);
    expect((await world.inbox())[0]).toBe(`exposure ${V1}`);
    await expect(world.act("publish", { id, digest })).rejects.toMatchObject({ code: "CLOSED" });
  });

  test("one made while the files are on their way keeps the study from going live", async () => {
    const world = await approved();
    interrupt(world.services.catalog, "publish", "before", () => world.decide("restrict", RESTRICT));
    await world.deposit(V1);
    expect(world.deposits()).toEqual([]);
  });

  test("one made just after it went live finds it", async () => {
    const world = await approved();
    interrupt(world.services.catalog, "publish", "after", () => world.decide("restrict", RESTRICT));
    await world.deposit(V1);
    expect((await world.inbox())[0]).toBe(`exposure ${V1}`);
  });
});

test("a withdrawal that fails stays in the inbox, and a withdrawn study is not drafted again unasked", async () => {
  const world = await approved();
  const { id } = await world.deposit(V1);
  const withdraw = vi.spyOn(world.services.catalog, "withdraw").mockResolvedValue("removed");
  await world.act("withdraw", { id, reason: "Wrong weights" });
  expect(await world.inbox()).toEqual([`failed-sending ${V1}`]);

  withdraw.mockRestore();
  await world.act("withdraw", { id, reason: "Wrong weights" });
  await world.act("restrict", RESTRICT);
  await world.sync();
  expect(await world.db.publication.findMany()).toMatchObject([{ status: "WITHDRAWN" }]);
});

test("country names come from the lake's table unless an admin gave one, and outlast a failure to read it", async () => {
  const world = await approved();
  const nation = async () => JSON.parse((await world.publicationOf(V1)).record).study_desc.study_info.nation[0].name;
  await world.sign(V1);
  world.services.lake.countryNames = async () => ({ KEN: "Kenya, Rep." });
  await world.sync();
  expect([await nation(), (await world.publicationOf(V1)).signedBy]).toEqual(["Kenya, Rep.", null]);

  world.services.lake.countryNames = crash;
  expect(await world.sync()).toMatchObject({ status: "PARTIAL" });
  await world.act("setCountryName", { code: "KEN", name: "Jamhuri ya Kenya" });
  expect(await nation()).toBe("Jamhuri ya Kenya");
  await world.act("setCountryName", { code: "KEN", name: "" });
  expect(await nation()).toBe("Kenya, Rep.");
});

import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { aFile, anAdapterState, anAttempt, aStudy, DATA, README, restricted } from "./a-study";
import { catalogContract, expectGone, expectLive } from "./contract";
import { bystander, catalogOn, intercept, realServers } from "./servers";

/** What must hold on an Editor and a NADA, real or not. `has` says which keys there are, and if there is time. */
export function editorContract(servers, has) {
  const outside = () => bystander(servers());
  const withKey = () => ({ GLD_NADA_ADMIN_KEY: servers().nadaKey });

  /** Every way in which a visitor can ask for the metadata, NADA's stored exports included. */
  async function allShownOf(idno) {
    const paths = ["", "/variable/V1", "/variable/V2", "/data_files"].map((part) => `catalog/${idno}${part}`);
    paths.push(...["json", "ddi", "resources"].map((part) => `catalog/${part}/${idno}`));
    return (await Promise.all(paths.map(outside().visitor))).join("\n");
  }
  const onDisk = async (idno) => (await outside().nada(`datasets/${idno}/files`)).files;

  describe("through the Editor alone", () => catalogContract(() => catalogOn(servers())));
  if (has.nadaKey && has.time)
    describe("with NADA's key", () => catalogContract(() => catalogOn(servers(), withKey())));

  test("a study that became Confidential shows no figure and no README, and a withdrawn one nothing", async () => {
    const [catalog, study] = [catalogOn(servers()), aStudy()];
    await catalog.publish(study, anAttempt());
    const open = await allShownOf(study.idno);
    for (const fact of ["70123", "987654.25", "README", "Employed"]) expect(open).toContain(fact);

    await catalog.publish(restricted(study), anAttempt());
    const confidential = await allShownOf(study.idno);
    expect(confidential).toContain("Employed");
    expect(confidential).not.toMatch(/\b(70123|70127|987654)\b|README|"freq"|"vald"|<catStat|<sumStat/);

    // NADA keeps a JSON export that it wrote within the same second as a change.
    if (realServers) await sleep(1000);
    await catalog.withdraw(study.idno, anAttempt());
    expect(await allShownOf(study.idno)).not.toMatch(
      /Employed|lstatus|Thailand|Labou?r Force|survey\.dta|Hours redone/,
    );
    expect(await outside().projectOf(study.idno)).toBeUndefined();
  });

  test.runIf(has.nadaKey)("through the Editor alone, a file that must go is overwritten on NADA's disk", async () => {
    const [catalog, study] = [catalogOn(servers()), aStudy()];
    const sizes = async () => Object.fromEntries((await onDisk(study.idno)).map(({ name, size }) => [name, size]));
    await catalog.publish(study, anAttempt());
    expect(await sizes()).toEqual({ "survey.dta": "38 B", "README.txt": "28 B" });
    await catalog.publish(restricted(study), anAttempt());
    expect(await sizes()).toEqual({ "survey.dta": "38 B", "README.txt": "25 B" });
    await catalog.withdraw(study.idno, anAttempt());
    expect(await sizes()).toMatchObject({ "survey.dta": "25 B", "README.txt": "25 B" });
  });

  test.runIf(has.nadaKey)("with NADA's key, sizes are read back, and files and studies are deleted", async () => {
    const [catalog, study] = [catalogOn(servers(), withKey()), aStudy()];
    await catalog.publish(study, anAttempt());
    const longer = { ...study, files: [{ ...DATA, size: 39 }, README] };
    expect((await catalog.readBack(longer, "quick")).differences).toEqual([
      "survey.dta is 38 B in NADA, not 39 bytes.",
    ]);

    await allShownOf(study.idno);
    await expectLive(catalog, study);
    await catalog.publish(restricted(study), anAttempt());
    expect((await onDisk(study.idno)).map(({ name }) => name)).toEqual(["survey.dta"]);
    await catalog.withdraw(study.idno, anAttempt());
    expect(await outside().visitor(`catalog/${study.idno}`)).toContain("IDNO-NOT-FOUND");
  });

  test("a study that is only in NADA is found, and can be replaced or withdrawn without any notes", async () => {
    const study = aStudy();
    const orphan = async () => outside().editor(`editor/delete/${await outside().projectOf(study.idno)}`, {});
    await catalogOn(servers()).publish(study, anAttempt());
    await orphan();
    expect(await catalogOn(servers()).lookUp(study.idno)).toMatchObject({ isLive: true });

    await catalogOn(servers()).publish(restricted(study), anAttempt());
    await expectLive(catalogOn(servers()), restricted(study));
    await orphan();
    await catalogOn(servers()).withdraw(study.idno, anAttempt());
    await expectGone(catalogOn(servers()), study);
  });

  test.runIf(has.otherKey)("another account's project is found, and never touched", async () => {
    const [catalog, study] = [catalogOn(servers()), aStudy()];
    await outside().editor("editor/create/survey", JSON.parse(study.record), servers().otherKey);
    expect(await catalog.lookUp(study.idno)).toMatchObject({ isLive: false });
    const notOurs = { code: "CATALOG_PROJECT_NOT_OURS" };
    await expect(catalog.publish(study, anAttempt())).rejects.toMatchObject(notOurs);
    await expect(catalog.withdraw(study.idno, anAttempt())).rejects.toMatchObject(notOurs);
  });

  test("a draft is licensed whatever the study will be, and a retry neither borrows nor sends a file again", async () => {
    const [catalog, study] = [catalogOn(servers()), aStudy({ accessPolicy: "public" })];
    const stopped = anAttempt({ beforeLive: () => Promise.reject(new Error("Stop")) });
    await expect(catalog.publish(study, stopped)).rejects.toThrow("Stop");
    expect((await catalog.readBack(study, "full")).differences).toEqual([
      "The study is a draft, not live.",
      "Its access policy is licensed, not public.",
    ]);

    const [calls, retry] = [intercept(), anAttempt()];
    await catalog.publish(study, retry);
    await expectLive(catalog, study);
    expect(retry.lent).toEqual([]);
    const jobs = calls.filter(({ path }) => path === "jobs/publish_to_nada").map(({ init }) => JSON.parse(init.body));
    expect(jobs).toMatchObject([{ publish_resources: false }]);
  });

  test("a file of several chunks resumes at the chunk that was lost, and arrives whole", async () => {
    const chunk = (await outside().editor("uploads/limits")).recommended_chunk_size;
    const large = aFile("large.zip", "doc/tec", Buffer.alloc(chunk + 1000, "seven b"));
    const [catalog, study] = [catalogOn(servers()), aStudy({ files: [large] })];
    const numberOf = ({ init }) => init.headers?.get("X-Upload-Chunk-Number");
    let isCut = true;
    const calls = intercept((call, send) => (isCut && numberOf(call) === "1" ? Promise.reject(new Error()) : send()));
    await expect(catalog.publish(study, anAttempt())).rejects.toMatchObject({ transient: true });

    isCut = false;
    await catalog.publish(study, anAttempt());
    await expectLive(catalog, study);
    const numbers = calls.map(numberOf).filter(Boolean);
    expect(numbers).toEqual([...Array(Math.ceil(large.size / chunk)).keys()].map(String));
  });

  test("a project that somebody else filled ends with nothing of theirs", async () => {
    const [adapterState, study] = [anAdapterState(), aStudy()];
    const { id } = await outside().editor("editor/create/survey", JSON.parse(study.record));
    await outside().editor(`datafiles/${id}`, { file_id: "F7", file_name: "theirs", case_count: 1 });
    await outside().editor(`variables/${id}`, [{ fid: "F7", vid: "V9", name: "theirs", labl: "Theirs" }]);
    await outside().editor(`resources/${id}`, { dctype: "web", title: "A link", filename: "https://example.org/" });
    const catalog = catalogOn(servers(), {}, adapterState);
    expect(await catalog.lookUp(study.idno)).toEqual({ location: expect.stringContaining(`/${id}`), isLive: false });

    await catalog.publish(study, anAttempt());
    await expectLive(catalog, study);
    await catalog.withdraw(study.idno, anAttempt());
    expect([...adapterState.pages]).toEqual([]);
  });

  test("a dictionary of a release's size goes in several calls", async () => {
    const study = aStudy();
    const [first] = study.dictionary.variables;
    const variables = Array.from({ length: 450 }, (_, index) => ({ ...first, name: `v${index}` }));
    const release = { ...study, dictionary: { name: "gld_harmonized_ouo", rows: 140_000_000, variables } };
    await catalogOn(servers()).publish(release, anAttempt());
    await expectLive(catalogOn(servers()), release);
  });

  test.each([
    ["CATALOG_STRAY_KEYS", /producers\.0\.abbreviation/, (record) => (record.doc_desc.producers[0].abbreviation = "X")],
    ["CATALOG_REFUSED", /surprise/, (record) => (record.study_desc.surprise = "X")],
  ])("a record that fails with %s never reaches NADA", async (code, words, spoil) => {
    const study = aStudy();
    const record = JSON.parse(study.record);
    spoil(record);
    const sending = catalogOn(servers()).publish({ ...study, record: JSON.stringify(record) }, anAttempt());
    await expect(sending).rejects.toMatchObject({ code, message: expect.stringMatching(words) });
    expect(await catalogOn(servers()).readBack(study, "quick")).toBeNull();
  });

  test.each([
    [{ NADA_API_KEY: "wrong-key" }, /NADA_API_KEY/],
    [{ GLD_EDITOR_CONNECTION: "9999" }, /GLD_EDITOR_CONNECTION/],
    [{ GLD_EDITOR_TEMPLATE: "nothing" }, /GLD_EDITOR_TEMPLATE/],
    [{ GLD_EDITOR_COLLECTION: "9999" }, /GLD_EDITOR_COLLECTION/],
    [{ GLD_NADA_COLLECTION: "nothing" }, /no collection nothing.*create it.*GLD_NADA_COLLECTION/],
    [{ GLD_NADA_ADMIN_KEY: "wrong-key" }, /GLD_NADA_ADMIN_KEY/],
  ])("the probe names the setting when given %j", async (settings, words) => {
    const failed = (await catalogOn(servers(), settings).probe()).filter(({ ok }) => !ok);
    expect(failed.map(({ detail }) => detail)).toEqual([expect.stringMatching(words)]);
    expect(failed[0].detail).not.toContain("wrong-key");
  });

  test("a collection in the wrong case, or a misspelt policy, is refused before any write", async () => {
    const calls = intercept();
    const collection = (servers().env.GLD_NADA_COLLECTION ?? "GLD").toLowerCase();
    const misfiled = catalogOn(servers(), { GLD_NADA_COLLECTION: collection });
    await expect(misfiled.publish(aStudy(), anAttempt())).rejects.toThrow("NADA spells the collection");
    const misspelt = aStudy({ accessPolicy: "licenced" });
    await expect(catalogOn(servers()).publish(misspelt, anAttempt())).rejects.toThrow('no access policy "licenced"');
    expect(calls.filter(({ method }) => method !== "GET")).toEqual([]);
  });
}

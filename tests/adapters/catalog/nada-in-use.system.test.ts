import { describe, expect, onTestFinished, test } from "vitest";
import { tryConnections } from "@/lib/features/operations/try-connections";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { withDatabase } from "@/tests/support/database";
import { named } from "@/tests/support/library";
import { makeWorld } from "@/tests/support/world";

const database = withDatabase();
const KEN = named("KEN_2016_LFS");
const [IDNO, TRIAL] = [`DDI_${KEN}_WB`, "GLD_CURATOR_DOWNLOAD_TRIAL"];

async function connected({ withNadaKey = false } = {}) {
  const servers = await startMicrodataStandIn();
  onTestFinished(servers.close);
  const env = { ...servers.env, ...(withNadaKey && { GLD_NADA_ADMIN_KEY: servers.nadaKey }) };
  const world = makeWorld(database, { env });
  world.library.add(KEN);
  await world.takeIn();
  async function doctor() {
    const except = ["Library", "Lake", "Sign-in", "Teams", "GitHub"];
    const checks = await tryConnections(world.services, { postToTeams: false, except });
    return checks.find(({ title }) => title.includes("guessable"))?.result;
  }
  const retry = ({ id, digest }) => world.act("publish", { id, digest }).then(() => world.publicationOf(KEN));
  const hasSentData = () => servers.calls.some(({ path }) => path.startsWith("uploads/init"));
  return { world, servers, doctor, retry, hasSentData };
}

describe("the guessable address of a gated file", () => {
  test.for([
    ["a default NADA", /./],
    ["one that serves only zips", /\.zip$/],
    ["one with the rules that NADA ships for IIS", /css|js|jpg|jpeg|png|gif|ico|htm|swf/i],
  ])("%s gets no data until it is repaired", async ([, served]) => {
    const { world, servers, doctor, retry, hasSentData } = await connected();
    servers.nada.servesFromDisk = served;
    expect(await doctor()).toBe("not checked");
    const refused = await world.deposit(KEN);
    expect(refused).toMatchObject({ status: "FAILED", sentAt: null, problem: expect.stringContaining("catalog_root") });
    expect([hasSentData(), [...servers.studies.keys()], await doctor()]).toEqual([false, [TRIAL], "failed"]);

    servers.nada.servesFromDisk = null;
    expect([await doctor(), (await retry(refused)).status]).toEqual(["passed", "PUBLISHED"]);
    expect([servers.studies.get(TRIAL).published, [...servers.projects.keys()]]).toEqual([false, [IDNO]]);

    // The trial stands for the real thing, and an earlier pass counts for nothing.
    servers.nada.servesFromDisk = /./;
    const data = await fetch(`${servers.nadaUrl}/datafiles/${servers.studies.get(IDNO).folder}/${KEN}_ALL.dta`);
    expect([data.status, (await world.release("ouo")).sentAt]).toEqual([200, null]);
  });

  test.for(["cut-before", "gateway-502", "html-200", { status: 302, json: {} }])("%j is no pass", async (fault) => {
    const { world, servers, doctor, hasSentData } = await connected();
    servers.intercept(({ path }) => (path.startsWith("/datafiles/") ? fault : undefined));
    expect([(await world.deposit(KEN)).status, hasSentData(), await doctor()]).toEqual(["FAILED", false, "failed"]);
  });

  test("a harmless file that is no longer there proves nothing, and is put back", async () => {
    const { world, servers, doctor } = await connected();
    await world.deposit(KEN);
    servers.studies.get(TRIAL).files.clear();
    servers.nada.servesFromDisk = /./;
    expect(await doctor()).toBe("not checked");
    expect((await world.release("ouo")).problem).toContain("gave the harmless file");
  });

  test("nor does one that went to another folder, as DDI", async () => {
    const { world, servers, doctor, retry, hasSentData } = await connected();
    Object.assign(servers.nada, { servesFromDisk: /./, jsonRefusals: 1 });
    const refused = await world.deposit(KEN);
    expect([refused.status, await doctor()]).toEqual(["FAILED", "not checked"]);
    expect([(await retry(refused)).problem, hasSentData()]).toEqual([expect.stringContaining("catalog_root"), false]);
  });
});

describe.for([{ withNadaKey: false }, { withNadaKey: true }])("a withdrawal, %j", (options) => {
  test("is not done while either server is out of reach, and its risk stays", async () => {
    const { world, servers } = await connected(options);
    const { id } = await world.deposit(KEN);
    await world.act("restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "The office asked" });
    const faults = [
      { status: 404, json: { message: "Not Found" } },
      { status: 200, json: { status: "maintenance" } },
      { status: 401, json: { message: "Invalid API key" } },
      { status: 400, json: { status: "ACCESS-DENIED", message: "Access denied" } },
      "html-200",
    ];
    for (const down of ["editor", "nada"]) {
      for (const fault of faults) {
        servers.intercept(({ service }) => (service === down ? fault : undefined));
        await world.act("withdraw", { id, reason: "Restricted" });
        expect((await world.inbox())[0], `${down} ${JSON.stringify(fault)}`).toBe(`exposure ${KEN}`);
      }
    }
    servers.intercept(null);
    await world.act("withdraw", { id, reason: "Restricted" });
    expect(await world.inbox({ kind: "exposure" })).toEqual([]);
  });

  test("is made again after NADA is restored, but not for somebody else's study", async () => {
    const { world, servers } = await connected(options);
    const { id } = await world.deposit(KEN);
    const backup = structuredClone(servers.studies.get(IDNO));
    await world.act("withdraw", { id, reason: "Wrong weights" });
    const isLiveAfterCheck = async () => (await world.act("checkCatalog", {}), !!servers.studies.get(IDNO)?.published);

    servers.studies.set(IDNO, backup);
    expect([await isLiveAfterCheck(), await world.inbox()]).toEqual([false, ["failed-job Catalog check"]]);
    servers.studies.delete(IDNO);
    servers.seedStudy(IDNO, { title: "Theirs" });
    expect([await isLiveAfterCheck(), await world.inbox()]).toEqual([true, []]);
  });
});

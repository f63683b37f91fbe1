import { expect, test } from "vitest";
import { aFile, anAdapterState, anAttempt, aStudy, README, restricted } from "./a-study";
import { expectGone, expectLive } from "./contract";
import { bystander, catalogOn, intercept } from "./servers";

/**
 * Kills a run at each point in turn, and runs it again. A dead run calls and notes nothing more. The points are after
 * every write and every job's end, with the reply lost, and before every call that follows a note. To die at any other
 * call, or while one is on its way, leaves the very same state as at the point before.
 */
async function killEverywhere(servers, settings, { before, act, after }) {
  let fuse = Infinity;
  let hasChanged = false;
  const reach = (isPoint) => {
    if (isPoint) [fuse, hasChanged] = [fuse - 1, false];
    if (fuse < 0) throw new Error("Killed");
  };
  const calls = intercept(async ({ method, path }, send) => {
    reach(hasChanged);
    const reply = await send();
    const isJobOver = path.startsWith("jobs/") && (await reply.clone().json()).job?.status === "completed";
    reach(method !== "GET" || isJobOver);
    return reply;
  });

  for (let point = 0; ; point++) {
    const [adapterState, study] = [anAdapterState(), aStudy()];
    async function write(key, value) {
      reach(false);
      await adapterState.write(key, value);
      hasChanged = true;
    }
    const catalog = catalogOn(servers, settings, { ...adapterState, write });
    await before?.(catalog, study);

    calls.length = 0;
    [fuse, hasChanged] = [point, false];
    await act(catalog, study).catch((error) => (fuse < 0 ? null : Promise.reject(error)));
    const wasKilled = fuse < 0;
    fuse = Infinity;
    if (!wasKilled) return point;
    await act(catalog, study);
    await after(catalog, study, [...calls]);
  }
}

export function killContract(servers, has) {
  const outside = () => bystander(servers());
  const withKey = () => ({ GLD_NADA_ADMIN_KEY: servers().nadaKey });
  const publish = (catalog, study) => catalog.publish(study, anAttempt());

  async function expectOnly(catalog, study) {
    await expectLive(catalog, study);
    const { resources } = await outside().editor(`resources/${await outside().projectOf(study.idno)}`);
    expect(resources.map(({ filename }) => filename)).toEqual(study.files.map(({ fileName }) => fileName));
  }

  /** Either deleted, or overwritten with the placeholder. */
  async function expectErased({ idno }, files) {
    if (!has.nadaKey) return;
    const stored = (await outside().nada(`datasets/${idno}/files`)).files ?? [];
    const left = files.filter((file) => stored.some(({ name, size }) => name === file.fileName && size !== "25 B"));
    expect(left).toEqual([]);
  }

  const replacement = {
    before: publish,
    act: (catalog, study) => publish(catalog, restricted(study)),
    async after(catalog, study) {
      await expectOnly(catalog, restricted(study));
      await expectErased(study, [README]);
    },
  };
  const withdrawal = {
    before: publish,
    act: (catalog, study) => catalog.withdraw(study.idno, anAttempt()),
    async after(catalog, study) {
      await expectGone(catalog, study);
      await expectErased(study, study.files);
    },
  };

  test("a first publication ends live, and no chunk goes twice", async () => {
    const chunk = (await outside().editor("uploads/limits")).recommended_chunk_size;
    const files = [aFile("survey.dta", "dat/micro", Buffer.alloc(chunk + 2, "row"))];
    const publication = {
      act: (catalog, study) => publish(catalog, { ...study, files }),
      async after(catalog, study, calls) {
        await expectOnly(catalog, { ...study, files });
        expect(calls.filter(({ path }) => path.startsWith("uploads/chunk/"))).toHaveLength(2);
      },
    };
    expect(await killEverywhere(servers(), {}, publication)).toBeGreaterThan(15);
  });

  test("a replacement leaves nothing of the old study", async () => {
    expect(await killEverywhere(servers(), {}, replacement)).toBeGreaterThan(20);
  });

  test("a withdrawal ends with nothing left", async () => {
    expect(await killEverywhere(servers(), {}, withdrawal)).toBeGreaterThan(15);
  });

  test.runIf(has.nadaKey)("a withdrawal with NADA's key ends with nothing left", async () => {
    expect(await killEverywhere(servers(), withKey(), withdrawal)).toBeGreaterThan(2);
  });

  if (!has.time) return;
  test.runIf(has.nadaKey)("a replacement with NADA's key leaves nothing of the old study", async () => {
    expect(await killEverywhere(servers(), withKey(), replacement)).toBeGreaterThan(20);
  });
}

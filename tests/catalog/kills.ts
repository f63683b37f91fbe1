import { expect, test } from "vitest";
import { aFile, aNotebook, aSending, aStudy, README, restricted } from "./a-study";
import { expectGone, expectLive } from "./contract";
import { bystander, catalogOn, intercept } from "./servers";

/**
 * Kills a run at each point in turn, and runs it again. The points are before every call, which is also what a call
 * cut off on its way amounts to, and after every write, with the reply lost. A dead run calls and notes nothing more.
 */
async function killEverywhere(servers, settings, { before, act, after }) {
  let fuse = Infinity;
  let lastPath;
  const burn = () => {
    if (--fuse < 0) throw new Error("Killed");
  };
  const calls = intercept(async ({ method, path }, send) => {
    // How often a job is polled varies, so its polls count as one point.
    if (method !== "GET" || path !== lastPath || fuse < 0) burn();
    lastPath = path;
    const reply = await send();
    if (method !== "GET") burn();
    return reply;
  });

  for (let point = 0; ; point++) {
    const [notebook, study] = [aNotebook(), aStudy()];
    const write = (key, value) => (fuse < 0 ? Promise.reject(new Error("Killed")) : notebook.write(key, value));
    const catalog = catalogOn(servers, settings, { ...notebook, write });
    await before?.(catalog, study);

    calls.length = 0;
    fuse = point;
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
  const keys = [["through the Editor alone", () => ({})]];
  if (has.nadaKey) keys.push(["with NADA's key", () => ({ GLD_NADA_ADMIN_KEY: servers().nadaKey })]);
  const publish = (catalog, study) => catalog.publish(study, aSending());

  async function expectOnly(catalog, study) {
    await expectLive(catalog, study);
    const { resources } = await outside().editor(`resources/${await outside().projectOf(study.idno)}`);
    expect(resources.map(({ filename }) => filename)).toEqual(study.files.map(({ fileName }) => fileName));
  }

  /** Either deleted or overwritten. */
  async function expectErased({ idno }, files) {
    if (!has.nadaKey) return;
    const stored = (await outside().nada(`datasets/${idno}/files`)).files ?? [];
    const left = files.filter((file) => stored.some(({ name, size }) => name === file.fileName && size !== "25 B"));
    expect(left).toEqual([]);
  }

  test("killed at any call, a first publication ends live, and no chunk goes twice", has.patience, async () => {
    const chunk = (await outside().editor("uploads/limits")).recommended_chunk_size;
    const files = [aFile("survey.dta", "dat/micro", Buffer.alloc(chunk + 2, "row"))];
    const points = await killEverywhere(
      servers(),
      {},
      {
        act: (catalog, study) => publish(catalog, { ...study, files }),
        async after(catalog, study, calls) {
          await expectOnly(catalog, { ...study, files });
          expect(calls.filter(({ path }) => path.startsWith("uploads/chunk/"))).toHaveLength(2);
        },
      },
    );
    expect(points).toBeGreaterThan(40);
  });

  test.each(keys)(
    "killed at any call, a replacement %s leaves nothing of the old study",
    has.patience,
    async (_, settings) => {
      const points = await killEverywhere(servers(), settings(), {
        before: publish,
        act: (catalog, study) => publish(catalog, restricted(study)),
        async after(catalog, study) {
          await expectOnly(catalog, restricted(study));
          await expectErased(study, [README]);
        },
      });
      expect(points).toBeGreaterThan(50);
    },
  );

  test.each(keys)("killed at any call, a withdrawal %s ends with nothing left", has.patience, async (_, settings) => {
    const points = await killEverywhere(servers(), settings(), {
      before: publish,
      act: (catalog, study) => catalog.withdraw(study.idno, aSending()),
      async after(catalog, study) {
        await expectGone(catalog, study);
        await expectErased(study, study.files);
      },
    });
    expect(points).toBeGreaterThan(10);
  });
}

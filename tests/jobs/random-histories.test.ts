import { expect, test } from "vitest";
import fc from "fast-check";
import { withDatabase } from "../support/database";
import { named } from "../support/library";
import { makeWorld } from "../support/world";

// Random histories against a model that knows only the written rules. To search further, set HISTORIES.

const database = withDatabase();
const ROWS = 2;
const VERSIONS = [
  ...[1, 2, 3].map((rank) => ({ survey: "KEN_2016_LFS", slot: "KEN-2016", rank })),
  ...[1, 2].map((rank) => ({ survey: "TZA_2014_ILFS-TAN", slot: "TZA-2014", rank })),
  { survey: "TZA_2014_ILFS-ZNZ", slot: "TZA-2014", rank: 1 },
].map((version) => ({ ...version, name: named(version.survey, version.rank) }));
const READS = { official: "Official Use", confidential: "Confidential", unfilled: null };

const step = fc.record({
  // Repeats are weights: without them, few histories would get as far as a stack.
  kind: fc.constantFrom(
    "file",
    "file",
    "readme",
    "vanish",
    "approve",
    "approve",
    "approve",
    "stack",
    "stack",
    "stack",
    "override",
  ),
  pick: fc.nat(59),
  readme: fc.constantFrom("official", "official", "official", "confidential", "unfilled"),
  classification: fc.constantFrom("Official Use", "Official Use", "Official Use", "Confidential"),
});
const histories = fc.sample(fc.array(step, { minLength: 30, maxLength: 30 }), {
  seed: 2026,
  numRuns: Number(process.env.HISTORIES ?? 5),
});

function makeModel() {
  const versions = VERSIONS.map((version) => ({ ...version, readme: undefined, present: false, revisions: [] }));
  const decided = new Map();
  const approvedOf = ({ slot, revisions }) =>
    revisions.at(-1)?.confirmed
      ? revisions.at(-1)
      : (revisions.find((one) => decided.get(slot)?.includes(one)) ?? revisions.findLast((one) => one.confirmed));
  const isOpen = (revision) => revision.confirmed === "Official Use" && !revision.restricted;
  function restrict({ survey }) {
    for (const revision of versions.filter((other) => other.survey === survey).flatMap((other) => other.revisions))
      revision.restricted = Boolean(revision.confirmed);
  }

  return {
    versions,
    decided,
    approvedOf,
    open: () => versions.flatMap((version) => version.revisions).filter(isOpen),
    setReadme(version, readme) {
      if (readme !== version.readme && (readme === "confidential" || (approvedOf(version) && readme !== "official")))
        restrict(version);
      version.readme = readme;
    },
    approve(version, classification) {
      const before = approvedOf(version);
      const changesToConfidential =
        classification === "Confidential" && (before ? isOpen(before) : READS[version.readme] !== "Confidential");
      Object.assign(version.revisions.at(-1), { confirmed: classification, restricted: false });
      if (changesToConfidential) restrict(version);
    },
    propose(slot) {
      const approved = versions
        .filter((version) => version.slot === slot && approvedOf(version))
        .sort((a, b) => b.rank - a.rank);
      const picked = approved.filter(({ survey }) => decided.get(slot)?.some((revision) => revision.survey === survey));
      return [picked[0] ?? approved[0]].filter(Boolean).map(approvedOf);
    },
  };
}

const counts = (revisions) => Object.fromEntries(revisions.map(({ mark }) => [mark, ROWS]));
const seen = new Set();

test.for(histories.map((steps, index) => ({ steps, index })))(
  "history $index keeps rules 1 to 3 after each step",
  async ({ steps }) => {
    const world = makeWorld(database);
    const model = makeModel();
    // Keeps the library from looking unmounted when everything else has vanished.
    world.library.write("KEN_2016_LFS_V01_M", "Data/Stata/raw.dta", "raw");
    await world.sync();
    const allHistory = new Map();

    for (const [number, { kind, pick, readme, classification }] of steps.entries()) {
      const among = (filter) => model.versions.filter(filter).at(pick % model.versions.filter(filter).length);
      const present = among((version) => version.present);
      const approved = among(model.approvedOf);
      const openBefore = model.open().length;

      if (kind === "readme" && present) {
        world.library.writeReadme(present.name, readme);
        model.setReadme(present, readme);
        await world.sync();
      } else if (kind === "vanish" && present) {
        world.library.remove(present.name);
        present.present = false;
        await world.sync();
      } else if (kind === "stack" && approved) {
        model.decided.set(approved.slot, model.propose(approved.slot));
        await world.approveSlot(approved.slot);
      } else if (kind === "override" && approved) {
        const rival = among(
          (version) =>
            version.slot === approved.slot && version.survey !== approved.survey && model.approvedOf(version),
        );
        const chosen = [approved, rival].filter(Boolean).slice(0, pick % 3);
        model.decided.set(approved.slot, chosen.map(model.approvedOf));
        await world.override(
          approved.slot,
          chosen.map(({ name }) => name),
        );
      } else if (kind !== "file" && present) {
        model.approve(present, classification);
        await world.approve(present.name, classification, "A reason");
      } else {
        // A new version, an older one that comes late, a file replaced in place, or a folder that comes back.
        const version = model.versions[pick % VERSIONS.length];
        const mark = `${version.name}.${number}`;
        model.setReadme(version, version.readme ?? readme);
        world.library.add(version.name, { mark, rows: ROWS, readme: version.readme });
        version.revisions.push({ mark, survey: version.survey });
        version.present = true;
        await world.sync();
      }

      const where = `after step ${number}, ${kind}`;
      const decided = [...model.decided.values()].flat();
      const open = model.open();
      expect(await world.stacks(), where).toEqual({
        all: counts(decided),
        ouo: counts(decided.filter((revision) => open.includes(revision))),
      });
      expect(
        open.map(({ mark }) => mark),
        where,
      ).toEqual(expect.arrayContaining(await world.marksOnDisk("ouo")));
      allHistory.set(world.commits("all") - 1, counts(decided));
      if (open.length < openBefore && world.commits("ouo") > 1) seen.add("a restriction after stacking");
      if (decided.length > 1) seen.add("two stacked at once");
    }

    for (const [version, marks] of allHistory) expect(await world.marks("all", version)).toEqual(marks);
    expect(await world.faults()).toEqual([]);
  },
);

test("the histories went far enough to test something", () => {
  expect([...seen].sort()).toEqual(["a restriction after stacking", "two stacked at once"]);
});

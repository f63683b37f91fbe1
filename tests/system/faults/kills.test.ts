import { describe, expect, test, vi } from "vitest";
import { openLocalLake } from "@/lib/adapters/lake/local/local-lake";
import { formatDay } from "@/lib/base/format";
import { verifyLake } from "@/lib/features/stacking/verify-lake";
import { loadSurveys } from "@/lib/features/surveys/load-surveys";
import { Dice } from "@/lib/sample/dice";
import { runCli } from "@/tests/support/cli";
import { postgresBin } from "@/tests/support/locations";
import { describeWith } from "@/tests/support/outside";
import { differences, outcomeOf } from "./outcome";
import { playRound } from "./round";
import { withSite } from "./site";
import { ACTS, PHASES } from "./story";

const { KILLS, SEED = "2026" } = process.env;
vi.setConfig({ testTimeout: KILLS ? 3_600_000 : 900_000, maxConcurrency: 3 });
const tell = (line) => process.stderr.write(`${line}\n`);

/** The launcher holds the embedded database. Repeats are weights. */
const VICTIMS = {
  embedded: ["worker", "launcher", "all"],
  postgres: ["worker", "launcher", "all", "postgres", "postgres"],
};

/** A story is one installation, with a kill in each of its acts. */
function planStories(rounds) {
  const dice = new Dice(SEED);
  const pick = (choices) => choices[dice.between(0, choices.length - 1)];
  return Array.from({ length: Math.ceil(rounds / ACTS.length) }, (_, index) => {
    const database = index % 2 ? "postgres" : "embedded";
    const victims = ACTS.slice(0, rounds - index * ACTS.length).map(() => pick(VICTIMS[database]));
    return { number: index + 1, database, catalog: index % 6 < 4 ? "deposit" : "editor", victims };
  });
}

/** Each victim and each phase, as cheaply as can be. */
const SHORT_RUN = [
  { number: 1, database: "embedded", catalog: "deposit", victims: ["launcher"] },
  {
    number: 2,
    database: "postgres",
    catalog: "deposit",
    victims: ["postgres", "all", "worker", "postgres", "worker"],
  },
];

const stories = KILLS ? planStories(Number(KILLS)) : SHORT_RUN;
const undisturbedRuns = new Map();
const landings = new Map();

async function playUndisturbed(site) {
  const acts = [];
  const longest = Math.max(...stories.map(({ victims }) => victims.length));
  for (const [index, act] of ACTS.slice(0, longest).entries())
    acts.push({ ...(await playRound(site, index, act)), outcome: await outcomeOf(site) });
  return acts;
}

/** What there is after each act when nothing is killed. Records carry their date, so it serves for one day. */
function undisturbed(catalog, day) {
  const key = `${catalog} ${day}`;
  // Either would do, and a server is the cheaper.
  const database = postgresBin ? "postgres" : "embedded";
  if (!undisturbedRuns.has(key)) undisturbedRuns.set(key, withSite({ database, catalog }, playUndisturbed));
  return undisturbedRuns.get(key);
}

async function playStory(site, { number, victims }, expected) {
  const dice = new Dice(`${SEED} ${number}`);
  for (const [index, victim] of victims.entries()) {
    const [{ phase }, { moments, outcome }] = [ACTS[index], expected[index]];
    // The number of moments varies a little, and the short run has no kill to spare for one that never comes.
    const moment = dice.between(1, KILLS ? moments : Math.ceil(moments * 0.7));
    const kill = { victim, moment, delayMs: Math.max(0, dice.between(-10, 10)) };
    const { isInside, where, decisions } = await playRound(site, index, ACTS[index], kill);
    landings.set(`${number} ${index}`, { victim, phase: isInside ? phase : "idle", decisions });
    const round = `story ${number}, act ${index + 1}: ${victim} killed ${where.replace(site.root, "")}`;
    if (KILLS) tell(`${landings.size}/${KILLS} ${round}`);

    expect(differences(await outcomeOf(site), outcome), round).toEqual([]);
    const lake = openLocalLake(site.dataDir);
    expect(await verifyLake(lake, await loadSurveys(site.db), () => {}).finally(() => lake.close()), round).toEqual([]);
    expect(await site.db.run.findMany({ where: { status: "FAILED" } }), round).toEqual([]);
  }
  expect(await runCli(["verify", "--data", site.dataDir], site.env)).toMatchObject({ code: 0 });
}

async function testStory(story) {
  const day = formatDay(new Date());
  try {
    const expected = await undisturbed(story.catalog, day);
    await withSite(story, (site) => playStory(site, story, expected));
  } catch (error) {
    if (day !== formatDay(new Date())) return testStory(story);
    const command = KILLS ? `KILLS=${KILLS} npm run test:kills --` : "npx vitest run tests/system/faults/kills";
    tell(`${error.message}\n${JSON.stringify(error.actual, null, 2) ?? ""}`);
    tell(`Story ${story.number} failed. Replay it with: SEED=${SEED} ${command} -t "story ${story.number},"`);
    throw error;
  }
}

const storiesOn = (database) => stories.filter((story) => story.database === database);

describe("with the embedded database, a kill changes nothing", () => {
  test.concurrent.for(storiesOn("embedded"))("story $number, $catalog", testStory);
});

describeWith(["postgres"], "with PostgreSQL, a kill changes nothing", () => {
  test.concurrent.for(storiesOn("postgres"))("story $number, $catalog", testStory);

  test("and the kills fell inside every phase, and on every victim", () => {
    const all = [...landings.values()];
    const victims = [...new Set(VICTIMS.postgres)];
    const count = (phase, victim) => all.filter((one) => one.phase === phase && one.victim === victim).length;
    const row = (cells) => tell(cells.map((cell) => String(cell).padStart(12)).join(""));
    row([`seed ${SEED}`, ...victims]);
    for (const phase of [...Object.keys(PHASES), "idle"]) row([phase, ...victims.map((one) => count(phase, one))]);
    tell(`${all.reduce((sum, { decisions }) => sum + decisions, 0)} decisions were acknowledged with a kill pending.`);

    const inside = all.filter(({ phase }) => phase !== "idle");
    expect(new Set(inside.map(({ phase }) => phase))).toEqual(new Set(Object.keys(PHASES)));
    expect(new Set(inside.map(({ victim }) => victim))).toEqual(new Set(victims));
  });
});

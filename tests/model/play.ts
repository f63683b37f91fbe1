import type { Act, Kind, Step, Trouble } from "./histories";
import { Model, type Scope, type Study, type Version } from "./model";
import { type Product, RELEASES, type Sight, type Target } from "./product";
import { type Folder, folderName, type Readme, slotName, type Survey, SURVEYS } from "./shelf";

/** What a run of histories must have met, or it has shown nothing. */
export const SITUATIONS = [
  "two surveys are stacked at once",
  "rows wait for their purge",
  "rows that had been purged are reopened",
  "a README restricts what is stacked",
  "a restriction follows a copy",
  "a restriction covers a panel",
  "a withheld survey leaves the stacks",
  "bulk approval opens a version",
  "bulk approval passes over a version that reads Official Use",
  "a version is sent as Official Use",
  "the Official Use release is sent",
  "the All release is sent",
  "a sending meets a README that no sync has seen",
  "what is out becomes closed or withheld",
  "a study is withdrawn",
  "a restore with the database readable",
  "a restore with the database lost",
  "a restore with the lake rolled back",
  "the hold keeps rows out",
  "a job is cut off",
  "someone acts in the middle of a job",
] as const;
export type Situation = (typeof SITUATIONS)[number];

/** The product did something that the model forbids. `story` is the history until then, in words. */
export class Disagreement extends Error {
  constructor(
    readonly rule: string,
    detail: string,
    readonly story: string[],
  ) {
    super([`${rule}: ${detail}`, ...story.map((line, index) => `${index + 1}. ${line}`)].join("\n"));
  }
}

const LIBRARY_ACTS: Kind[] = ["arrive", "replaceFile", "changeReadme", "vanish", "copy"];

const among = <Item>(items: readonly Item[], choice: number): Item | undefined => items[choice % items.length];
const readme = (field: Readme["field"], terms = 0): Readme => ({ field, terms, spacing: 0 });
const OFFICIAL = readme("Official Use");
const FIRST_READMES = [[OFFICIAL], [OFFICIAL], [OFFICIAL], [readme("Confidential")], [readme(null)], []];

const README_CHANGES: [string, (readmes: readonly Readme[]) => Readme[]][] = [
  ["is reworded", (all) => all.map((one) => ({ ...one, terms: (one.terms + 1) % 3 }))],
  ["is saved with other spacing", (all) => all.map((one) => ({ ...one, spacing: one.spacing + 1 }))],
  ["becomes Confidential", () => [readme("Confidential")]],
  ["becomes Official Use", () => [OFFICIAL]],
  ["gets a second copy", (all) => [...all, ...all].slice(0, 2)],
  ["gets a second one with other words", (all) => [...all.slice(0, 1), readme("Official Use", 2)]],
  ["gets a second one that reads Confidential", (all) => [...all.slice(0, 1), readme("Confidential")]],
  ["gets a second one that is not filled in", (all) => [...all.slice(0, 1), readme(null)]],
  ["loses its last one", (all) => all.slice(0, -1)],
  ["loses its first one", (all) => all.slice(1)],
];

/** Plays one history against the model and a product together, and throws where they part. */
export async function play(steps: Step[], product: Product, note: (situation: Situation) => void): Promise<void> {
  const model = new Model();
  const shelf = new Map<string, Folder>();
  const vanished = new Map<string, Folder>();
  const story: string[] = [];
  const everStacked = new Set<string>();
  /** The idnos sent since the backup, and those that a restore is not expected to find. */
  const [sentSinceBackup, untraceable] = [new Set<string>(), new Set<string>()];
  let sight: Sight = { all: [], officialUse: [], underOfficialUse: [], isPurgeInInbox: false, studies: [] };
  let atBackup = sight;
  let [files, hasUnseen, isSending] = [0, false, false];
  let wrongSending: Disagreement | undefined;

  const tell = (line: string): number => story.push(line);
  function demand(holds: boolean, rule: string, detail: () => string): void {
    if (!holds) throw new Disagreement(rule, detail(), story);
  }
  const demandSame = (found: string[], expected: string[], rule: string): void =>
    demand(found.toSorted().join() === expected.toSorted().join(), rule, () => `[${found}], not [${expected}]`);

  product.onSent = (study: Study) => {
    const objection = model.objectionTo(study, shelf);
    // Thrown later, since the job would take it for a failure of its own.
    if (objection) wrongSending ??= new Disagreement("Nothing is sent", `${study.idno} was, yet ${objection}`, story);
    sentSinceBackup.add(study.idno);
    untraceable.delete(study.idno);
    if (study.idno.includes("HARMONIZED"))
      note(study.sentAs === "Official Use" ? "the Official Use release is sent" : "the All release is sent");
    else if (study.sentAs === "Official Use") note("a version is sent as Official Use");
  };

  /** What holds at every moment, however late the jobs are. */
  async function check(): Promise<void> {
    if (wrongSending) throw wrongSending;
    const before = sight;
    sight = await product.look();
    for (const name of sight.officialUse.filter((one) => !before.officialUse.includes(one))) {
      demand(model.mayBeOfficialUse(name), "No leak", () => `${name} entered the Official Use stack`);
      demand(!model.isOnHold, "Nothing enters on hold", () => `${name} did`);
      if (everStacked.has(name)) note("rows that had been purged are reopened");
      everStacked.add(name);
    }
    const closed = sight.underOfficialUse.filter((name) => !model.mayBeOfficialUse(name));
    if (closed.length > 0) {
      demand(sight.isPurgeInInbox, "No leak", () => `files still hold ${closed}, and the inbox shows no purge`);
      note("rows wait for their purge");
    }
    for (const study of sight.studies.filter((one) => model.mustBeInInbox(one) && !untraceable.has(one.idno))) {
      demand(study.isInInbox, "What is out and closed is in the inbox", () => `${study.idno} [${study.holds}] is not`);
      note("what is out becomes closed or withheld");
    }
  }

  async function sync(failure?: Trouble): Promise<void> {
    tell(failure ? `a sync, which fails ${failure.when} call ${failure.call} and is run again` : "a sync");
    const stacked = model.stacks().officialUse.length;
    model.see(shelf);
    if (model.stacks().officialUse.length < stacked) note("a README restricts what is stacked");
    hasUnseen = false;
    await product.sync(failure && { ...failure, event: "failure" });
  }

  /** A job may have read some of the library, and the model cannot know which part. A sync puts them level again. */
  async function level(): Promise<void> {
    await check();
    if (hasUnseen && isSending) note("a sending meets a README that no sync has seen");
    if (hasUnseen) await sync();
  }

  async function finishJobs(): Promise<void> {
    tell("the jobs finish");
    await product.finishJobs();
    if (hasUnseen) return level().then(finishJobs);
    await check();
    isSending = false;

    const { all, officialUse } = model.stacks();
    const held = model.isOnHold ? officialUse.filter((name) => !sight.officialUse.includes(name)) : [];
    demand(!sight.isPurgeInInbox, "No leak", () => "the jobs are done, and a purge is still owed");
    demandSame(sight.all, all, "Exact All stack");
    demandSame([...sight.officialUse, ...held], officialUse, "Exact Official Use stack");
    if (held.length > 0) note("the hold keeps rows out");
    if (all.length > 1) note("two surveys are stacked at once");
  }

  async function interruptJobs({ event, ...point }: Trouble): Promise<void> {
    if (event !== "failure" && hasUnseen) await sync();
    const where = `${point.when} call ${point.call} of the jobs, in order ${point.order}`;
    let thrown: unknown;
    async function meanwhile(act: Act): Promise<void> {
      await check();
      tell(`${where}:`);
      await acts[act.kind](act);
    }
    const hasCome = await product.interruptJobs({
      ...point,
      event: event === "failure" ? event : () => meanwhile(event).catch((error) => void (thrown = error)),
    });
    if (thrown) throw thrown;
    tell(hasCome && event === "failure" ? `a failure ${where}` : "the jobs go on");
    if (hasCome) note(event === "failure" ? "a job is cut off" : "someone acts in the middle of a job");
    await level();
  }

  function put(folder: Folder, what: string): void {
    tell(`${folderName(folder)} ${what}`);
    shelf.set(folderName(folder), folder);
    vanished.delete(folderName(folder));
    product.shelve(shelf);
    hasUnseen = true;
  }

  function remove(folder: Folder): void {
    tell(`${folderName(folder)} vanishes`);
    shelf.delete(folderName(folder));
    vanished.set(folderName(folder), folder);
    product.shelve(shelf);
    hasUnseen = true;
  }

  const newData = ({ country, year }: Survey) => ({ bytes: ++files, country, year });
  /** In the order 2, 3, 1, so that an older version can come late. */
  const freePlace = (survey: Survey) =>
    [2, 3, 1].map((adaptation) => ({ survey, adaptation })).find((place) => !shelf.has(folderName(place)));
  const knownSurveys = (): Survey[] =>
    SURVEYS.filter((survey) => model.versions.some(({ folder }) => folder.survey.name === survey.name));
  const describe = (readmes: readonly Readme[]): string => `[${readmes.map(({ field }) => field ?? "unfilled")}]`;

  function arrive(survey: Survey, readmes: readonly Readme[]): void {
    const place = freePlace(survey);
    const gone = place && vanished.get(folderName(place));
    if (gone) put(gone, "comes back");
    else if (place)
      put({ ...place, data: newData(survey), readmes }, `arrives with file ${files}, ${describe(readmes)}`);
  }

  async function approveClean(): Promise<void> {
    tell("approve all that are clean");
    const waiting = model.versions.filter(({ current }) => current.approvedAs === null);
    const clean = waiting.flatMap((version) => {
      const as = model.cleanAs(version);
      if (as === "Official Use") note("bulk approval opens a version");
      else if (!as && version.folder.readmes[0]?.field === "Official Use")
        note("bulk approval passes over a version that reads Official Use");
      return as ? { version, as } : [];
    });
    const names = clean.map(({ version }) => version.name);
    demandSame(await product.approveClean(), names, "Bulk approval takes exactly what is clean");
    model.approve(clean);
  }

  async function stack(survey: Survey | undefined, option: number): Promise<void> {
    const best = survey && model.bestOf(survey);
    if (!best) return;
    const isUncontested = model.candidates(slotName(survey)).every(({ version }) => isOf(version, survey));
    tell(`stack ${survey.name}`);
    model.decide(survey, [best]);
    await product.stack(survey, isUncontested && option % 2 === 0 ? "as proposed" : "by picking it");
  }

  const isOf = (version: string, survey: Survey): boolean => version.startsWith(`${survey.name}_V`);
  const approved = (): Version[] => model.versions.filter(({ current }) => current.approvedAs !== null);
  const targetOf = ({ pick, option }: Act): Target | undefined =>
    option % 2 === 0 ? among(RELEASES, Math.floor((option % 6) / 4)) : among(approved(), pick)?.name;

  async function draft(target: Target | undefined, isSigned: boolean): Promise<void> {
    if (!target) return;
    // Drafting runs jobs.
    if (hasUnseen) await sync();
    tell(`draft${isSigned ? " and sign off" : ""} ${target}`);
    await product.draft(target);
    if (isSigned) await product.signOff(target);
  }

  const acts: Record<Kind, (act: Act) => Promise<void> | void> = {
    async takeIn({ pick, option }) {
      const survey = among(SURVEYS, pick)!;
      arrive(survey, [OFFICIAL]);
      await sync();
      await approveClean();
      await stack(survey, option);
    },
    arrive: ({ pick, option }) => arrive(among(SURVEYS, pick)!, among(FIRST_READMES, option)!),
    replaceFile({ pick, option }) {
      const folder = among([...shelf.values()], pick);
      if (!folder) return;
      const first = model.versions.find(({ name }) => name === folderName(folder))?.revisions[0]?.data;
      const data = option % 3 === 2 && first ? first : newData(folder.survey);
      put({ ...folder, data }, `now has file ${data.bytes}`);
    },
    changeReadme({ pick, option }) {
      const [folder, [what, change]] = [among([...shelf.values()], pick), among(README_CHANGES, option)!];
      if (folder) put({ ...folder, readmes: change(folder.readmes) }, `has a README that ${what}`);
    },
    vanish({ pick }) {
      const folder = among([...shelf.values()], pick);
      if (folder) remove(folder);
    },
    copy({ pick, option }) {
      const folder = among([...shelf.values()], pick);
      const place = freePlace(among(SURVEYS, option)!);
      if (!folder || !place) return;
      const readmes = [folder.readmes, [readme("Confidential")], folder.readmes, [readme("Official Use", 1)]][
        option % 4
      ]!;
      put({ ...folder, ...place, readmes }, `is a copy of ${folderName(folder)}, ${describe(readmes)}`);
      if (option % 3 === 1) remove(folder);
    },

    async approve({ pick, option }) {
      const as = option % 4 === 3 ? "Confidential" : "Official Use";
      const version = among(
        model.versions.filter((one) => !model.isConfirmedAs(one, as)),
        pick,
      );
      if (!version) return;
      tell(`approve ${version.name} as ${as}`);
      model.approve([{ version, as }]);
      await product.approve(version.name, as);
    },
    approveClean,
    async restrict({ pick, option }) {
      const [survey, scope] = [among(knownSurveys(), pick), among<Scope>(["survey", "series", "country"], option)!];
      if (!survey) return;
      tell(`restrict the ${scope} of ${survey.name}`);
      const isPanel = (one: Survey): boolean => one.isPanel && one.country === survey.country;
      if (scope !== "survey" && survey.series === "LFS" && knownSurveys().some(isPanel))
        note("a restriction covers a panel");
      model.restrict(scope, survey);
      await product.restrict(scope, survey);
    },
    async endRestriction({ pick }) {
      const restriction = among(model.wideRestrictions, pick);
      if (!restriction) return;
      tell(`end the restriction of the ${restriction.scope} of ${restriction.of.name}`);
      model.end(restriction.scope, restriction.of);
      await product.endRestriction(restriction.scope, restriction.of);
    },
    async withhold({ pick }) {
      const survey = among(
        knownSurveys().filter((one) => !model.isWithheld(one)),
        pick,
      );
      if (!survey) return;
      tell(`withhold ${survey.name}`);
      if (sight.all.some((name) => isOf(name, survey))) note("a withheld survey leaves the stacks");
      model.withhold(survey);
      await product.withhold(survey);
    },
    async stopWithholding({ pick }) {
      const survey = among(
        knownSurveys().filter((one) => model.isWithheld(one)),
        pick,
      );
      if (!survey) return;
      tell(`stop withholding ${survey.name}`);
      model.stopWithholding(survey);
      await product.stopWithholding(survey);
    },
    stack: ({ pick, option }) =>
      stack(
        among(
          SURVEYS.filter((survey) => model.bestOf(survey)),
          pick,
        ),
        option,
      ),
    async override({ pick, option }) {
      const survey = among(knownSurveys(), pick);
      if (!survey) return;
      const candidates = model.candidates(slotName(survey));
      // At most one version of each survey, and perhaps none at all.
      const chosen = SURVEYS.flatMap((one) => {
        const own = candidates.filter(({ version }) => isOf(version, one));
        return own[option % (own.length + 1)] ?? [];
      });
      const names = chosen.map(({ version }) => version);
      tell(`override ${slotName(survey)} with [${names}]`);
      model.decide(survey, chosen);
      await product.override(slotName(survey), names);
    },

    draft: (act) => draft(targetOf(act), false),
    signOff: (act) => draft(targetOf(act), true),
    async publish(act) {
      let target = among(await product.signed(), act.pick);
      if (!target) await draft((target = targetOf(act)), true);
      if (!target) return;
      tell(`publish ${target}`);
      isSending = true;
      await product.publish(target);
    },
    async publishOverChange({ kind, pick, option }) {
      await draft(option % 3 === 2 ? among(approved(), pick)?.name : "ouo", true);
      await acts.changeReadme({ kind, pick, option });
      if ((await product.signed()).length > 0) await acts.publish({ kind, pick, option });
    },
    async withdraw({ pick }) {
      const study = among(sight.studies, pick);
      if (!study) return;
      tell(`withdraw ${study.idno}`);
      note("a study is withdrawn");
      await product.withdraw(study.idno);
    },

    async backUp() {
      tell("back up");
      model.takeBackup();
      sentSinceBackup.clear();
      atBackup = sight;
      await product.backUp();
    },
    async restore(act) {
      if (!model.hasBackup) return acts.backUp(act);
      const database = act.option % 2 === 0 ? "readable" : "lost";
      const lake = act.pick % 2 === 0 ? "kept" : "rolled back";
      if (database === "lost") {
        // The lake's copy of the log is as late as the jobs are.
        await finishJobs();
        // The restore can miss "a study that a lost or older lake does not show as sent. A Confidential study
        // that was sent again as Official Use may show only as a difference from the catalog."
        for (const idno of sentSinceBackup)
          if (
            !idno.includes("HARMONIZED") &&
            (lake === "rolled back" || atBackup.studies.some((one) => one.idno === idno))
          )
            untraceable.add(idno);
      }
      tell(`restore, with the database ${database} and the lake ${lake}`);
      note(`a restore with the database ${database}`);
      if (lake === "rolled back") note("a restore with the lake rolled back");
      model.restore(shelf, database === "lost" && lake === "rolled back");
      hasUnseen = false;
      if (lake === "rolled back") sight = atBackup;
      await product.restore(database, lake);
      await finishJobs();
    },
    async confirmRestore() {
      if (!model.isOnHold) return;
      tell("confirm the restore");
      model.isOnHold = false;
      await product.confirmRestore();
    },
  };

  try {
    for (const step of steps) {
      const [told, followed] = [story.length, model.followed];
      await acts[step.kind](step);
      if (story.length === told) continue;
      const { jobs, isUnseen } = step;
      if (hasUnseen && !isUnseen && LIBRARY_ACTS.includes(step.kind))
        await sync(typeof jobs === "object" && jobs.event === "failure" ? jobs : undefined);
      await check();
      if (jobs === "finish") await finishJobs();
      else if (jobs !== "wait") await interruptJobs(jobs);
      if (model.followed > followed) note("a restriction follows a copy");
    }
    await finishJobs();
    await product.audit?.();
  } catch (error) {
    if (error instanceof Disagreement) throw error;
    throw Object.assign(new Disagreement("The product threw", String(error), story), { cause: error });
  }
}

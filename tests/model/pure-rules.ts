// The product's pure rules, over facts in memory. This stands where the database and the lake would: it stores what the rules
// conclude, in the order of lib/commands and jobs/stack.ts, and leaves every question to them.
import { groupBy } from "@/lib/base/collections";
import { sha256 } from "@/lib/base/digest";
import { slotIdOf } from "@/lib/core/names/slot-id";
import { mayBeReleased } from "@/lib/core/surveys/stacks";
import { countsAs, isApproved, newestFirst } from "@/lib/core/surveys/survey-state";
import { readClassification } from "@/lib/features/discovery/evidence/classification";
import { describeWordingChange } from "@/lib/features/discovery/evidence/wording";
import { evidenceOf } from "@/lib/features/discovery/read-evidence";
import { draftBasis } from "@/lib/features/publishing/drafts/draft-basis";
import { restrictionCause, restrictionsOfCopies } from "@/lib/features/restriction/causes";
import * as log from "@/lib/features/restriction/rules";
import { reviewStatusOf } from "@/lib/features/review/review-status";
import { planStack } from "@/lib/features/stacking/plan-stack";
import { isProposed, rankCandidates } from "@/lib/features/stacking/rules";
import { assessSlot, needsPerson, seenAfter } from "@/lib/features/stacking/slot-state";
import { RELEASES, type Interruption, type Product } from "./product";
import { slotName, textOf, type Folder, type Shelf, type Survey } from "./shelf";

const DICTIONARY = "dictionary";

function memoized(compute) {
  const known = new Map();
  return (key, ...input) => (known.has(key) ? known : known.set(key, compute(...input))).get(key);
}
const evidenceFor = memoized((texts) =>
  evidenceOf(
    texts.map((text) => ({ path: "ReadMe.txt", text, sha256: sha256(text), reading: readClassification(text) })),
  ),
);
const changeBetween = memoized(describeWordingChange);

const headOf = (survey: Survey) => ({
  id: survey.name,
  country: survey.country,
  year: survey.year,
  quarter: null,
  name: survey.name.slice(9),
  panel: survey.isPanel,
  slotId: slotName(survey),
});

export function pureRules(): Product {
  let db = {
    surveys: [],
    versions: [],
    copies: [],
    entries: [],
    slots: {},
    drafts: {},
    purgedThrough: 0,
    isOnHold: false,
  };
  let lake = { all: [], ouo: [], files: new Set<string>(), mirror: [] };
  let backup;
  let shelf: Shelf = new Map();
  let [clock, releases] = [0, 0];
  const catalog = new Map();

  const find = (survey: Survey) => db.surveys.find(({ id }) => id === survey.name);
  const named = (name) => db.versions.find(({ version }) => version.name === name);
  const copyOf = (label) => db.copies.find(({ revision }) => revision.id === label);

  /** As lib/features/surveys/load-surveys.ts. */
  function load(): void {
    const entries = log.withEnds(db.entries);
    for (const survey of db.surveys) Object.assign(survey, log.restrictionsOf(survey, entries));
    for (const { survey, revision } of db.copies.filter(
      (copy) => copy.revision.approval?.classification === "Official Use",
    ))
      revision.approval.restricted =
        log.restrictedSince(survey.restrictions, revision.approval.approvedAfter).length > 0;
  }

  function append(entries): void {
    if (entries.length === 0) return;
    for (const entry of entries)
      db.entries.push({
        by: "Ana",
        at: new Date(++clock),
        cause: "",
        follows: null,
        ...entry,
        id: db.entries.length + 1,
      });
    load();
  }
  const closing = (survey, cause, scope = "survey") => ({ kind: "restriction", ...log.reachOf(survey, scope), cause });
  const end = (ended) =>
    append(ended.map(({ id, country, series, surveyId }) => ({ kind: "end", country, series, surveyId, follows: id })));

  function refresh(): void {
    const shared = [...groupBy(db.copies, ({ revision }) => revision.sha256).values()].filter(
      ({ length }) => length > 1,
    );
    const lacking = restrictionsOfCopies(shared);
    append(lacking.map(({ survey, cause, follows }) => ({ ...closing(survey, cause), follows })));
    if (lacking.length > 0) refresh();
  }

  function readFolder(name: string, folder: Folder) {
    if (!find(folder.survey)) {
      db.surveys.push({ ...headOf(folder.survey), versions: [] });
      load();
    }
    const survey = find(folder.survey);
    const texts = folder.readmes.map(textOf);
    const now = evidenceFor(texts.join("|"), texts);
    const before = survey.versions.find((version) => version.name === name) ?? null;
    const wordingChange = before && changeBetween(before.readmeDigest + now.readmeDigest, before.readmes, now.readmes);
    const cause = restrictionCause({ type: "readmes-read", before, now: { name, ...now }, wordingChange });

    if (!before) {
      const unread = { id: name, name, master: 1, adaptation: folder.adaptation, dataFile: "read", warnings: [] };
      survey.versions.push({ ...unread, returned: null, arrivedAfter: db.entries.length, revisions: [] });
      db.versions.push({ survey, version: survey.versions.at(-1) });
      survey.versions.sort(newestFirst);
    }
    const version = Object.assign(before ?? named(name).version, now, { folder });
    const { bytes, country, year } = folder.data;
    const id = `${name}@${bytes}`;
    if (!version.revisions.some((revision) => revision.id === id)) {
      const fit = {
        rows: 1,
        tableVersion: 0,
        dictionaryDigest: DICTIONARY,
        losses: [],
        unknownColumns: [],
        errors: [],
      };
      const others = {
        rowsOfOtherCountry: Number(country !== survey.country),
        rowsOfOtherYear: Number(year !== survey.year),
      };
      version.revisions.push({ id, sha256: bytes, ...fit, ...others, approval: null, decided: false });
      db.copies.push({ survey, version, revision: version.revisions.at(-1) });
    }
    version.current = version.revisions.find((revision) => revision.id === id);
    return cause ? [closing(survey, cause)] : [];
  }

  function sync(): void {
    const changed = [...shelf].filter(([name, folder]) => named(name)?.version.folder !== folder);
    append(changed.flatMap(([name, folder]) => readFolder(name, folder)));
    for (const { version } of db.versions) version.missing = !shelf.has(version.name);
    refresh();
  }

  function approve(approving): void {
    const restrictions = approving.flatMap(({ survey, version, classification }) => {
      const cause = restrictionCause({ type: "approved", before: version, classification });
      return cause ? closing(survey, cause) : [];
    });
    const stamp = {
      by: "Ana",
      reason: "Checked",
      at: new Date(++clock),
      approvedAfter: db.entries.length,
      acceptedLosses: [],
    };
    for (const { version, classification } of approving)
      version.current.approval = { ...stamp, classification, restricted: false };
    const reopened = approving.filter(({ classification }) => classification === "Official Use");
    end([...new Set(reopened.map(({ survey }) => survey))].flatMap(log.endedByReopening));
    append(restrictions);
    refresh();
  }

  function undoStacking(surveyId): void {
    for (const { survey, revision } of db.copies.filter((one) => one.survey.id === surveyId && one.revision.decided)) {
      revision.decided = false;
      if (!db.slots[survey.slotId].override) db.slots[survey.slotId].seen = [];
    }
  }

  const yearOf = (slotId) => db.surveys.filter((survey) => survey.slotId === slotId);
  const assess = (id) => assessSlot(db.slots[id] ?? { id, decidedBy: null, override: false, seen: [] }, yearOf(id));
  function decide(id, { decided, candidates }, stacked, override): void {
    for (const { revision } of decided) revision.decided = false;
    for (const { revision } of stacked) revision.decided = true;
    db.slots[id] = { id, decidedBy: "Ana", override, seen: seenAfter(candidates, stacked) };
  }

  /** One write to the lake. It plans again after each, as the job does once a decision has changed. */
  function nextWrite(stack): (() => void) | undefined {
    const approved = db.copies.filter(({ revision }) => isApproved(revision));
    const plan = planStack(stack, approved, lake[stack], DICTIONARY, stack === "ouo" && db.isOnHold);
    const through = db.entries.length;
    const isPurged = db.purgedThrough === through && [...lake.files].every((label) => plan.allowed.has(label));
    if (stack === "ouo" && plan.removals.length === 0 && !isPurged)
      return () => {
        lake.files = new Set([...lake.files].filter((label) => plan.allowed.has(label)));
        lake.mirror = [...db.entries];
        db.purgedThrough = through;
      };
    const [change] = [...plan.removals, ...plan.changes];
    if (!change) return undefined;
    return () => {
      const held = change.revisions.map((pin) => ({
        ...pin,
        isPresent: true,
        sourceVersion: 0,
        dictionaryDigest: DICTIONARY,
      }));
      lake[stack] = [...lake[stack].filter((revision) => slotIdOf(revision) !== change.id), ...held];
      if (stack === "ouo") for (const { label } of held) lake.files.add(label);
    };
  }

  /** What would go out for a target now, by the rules. Null if they allow nothing. */
  function studyFor(target, pinned?) {
    if (RELEASES.includes(target)) {
      const holds = pinned?.holds ?? lake[target].map(({ label }) => label);
      const mayGo = holds.map(copyOf).every((one) => one && mayBeReleased(target, one.survey, one.revision));
      const sentAs = target === "ouo" ? "Official Use" : "Confidential";
      return mayGo && holds.length > 0
        ? { idno: pinned?.idno ?? `HARMONIZED_${target}_${++releases}`, sentAs, holds }
        : null;
    }
    const { survey, version } = named(target);
    const basis = draftBasis(survey, version);
    return basis.allowed ? { idno: target, sentAs: countsAs(basis.revision), holds: [basis.revision.id] } : null;
  }

  function nextAttempt(): (() => void) | undefined {
    const [target, draft] = Object.entries(db.drafts).find(([, { status }]) => status === "publishing") ?? [];
    if (!target) return undefined;
    return () => {
      sync();
      delete db.drafts[target];
      if (JSON.stringify(studyFor(target, draft.study)) !== JSON.stringify(draft.study)) return;
      catalog.set(draft.study.idno, draft.study);
      product.onSent(draft.study);
    };
  }

  const JOBS = [() => nextWrite("ouo"), () => nextWrite("all"), nextAttempt];
  function nextCall(order = 0): (() => void) | undefined {
    for (let tried = 0; tried < JOBS.length; tried++) {
      const call = JOBS[(order + tried) % JOBS.length]();
      if (call) return call;
    }
    return undefined;
  }

  function isExposed({ sentAs, holds }): boolean {
    return holds.some((label) => {
      const { survey, version, revision } = copyOf(label);
      return survey.withheldReason !== null || (sentAs === "Official Use" && log.isClosed(survey, version, revision));
    });
  }

  const product: Product = {
    onSent() {},
    shelve: (now) => void (shelf = now),
    sync: async () => sync(),

    approve: async (name, classification) => approve([{ ...named(name), classification }]),
    async approveClean() {
      const clean = db.versions.filter(
        ({ survey, version }) => reviewStatusOf(survey, version).reviewStatus === "clean",
      );
      approve(clean.map((of) => ({ ...of, classification: of.version.parsed })));
      return clean.map(({ version }) => version.name);
    },
    async restrict(scope, of) {
      append([closing(find(of), "Asked", scope)]);
      refresh();
    },
    async endRestriction(scope, of) {
      const { restrictions } = log.restrictionsOf(headOf(of), log.withEnds(db.entries));
      end(restrictions.filter((one) => log.isInForce(one) && !one.surveyId && !one.series === (scope === "country")));
    },
    async withhold(of) {
      append([{ ...closing(find(of), "Asked"), kind: "withholding" }]);
      undoStacking(find(of).id);
      refresh();
    },
    stopWithholding: async (of) => end(find(of).withholdings.filter(log.isInForce)),
    async stack(of, how) {
      const { id, slotId } = find(of);
      const slot = assess(slotId);
      if (how === "by picking it")
        decide(slotId, slot, [rankCandidates(slotId, yearOf(slotId), [id]).find(isProposed)], false);
      else if (db.slots[slotId]?.override || needsPerson(slot.state)) decide(slotId, slot, [slot.proposed], false);
    },
    async override(slotId, names) {
      const slot = assess(slotId);
      decide(
        slotId,
        slot,
        slot.candidates.filter(({ version }) => names.includes(version.name)),
        true,
      );
    },

    async draft(target) {
      const study = studyFor(target);
      if (study) db.drafts[target] = { study, status: "draft" };
    },
    signOff: async (target) => void (db.drafts[target] && (db.drafts[target].status = "signed")),
    signed: async () => Object.keys(db.drafts).filter((target) => db.drafts[target].status === "signed"),
    async publish(target) {
      if (db.drafts[target]?.status === "signed" && !db.isOnHold) db.drafts[target].status = "publishing";
    },
    withdraw: async (idno) => void catalog.delete(idno),

    backUp: async () => void (backup = structuredClone({ db, lake })),
    async restore(database, lakeIs) {
      const replaced = database === "readable" ? db.entries : [];
      const saved = structuredClone(backup);
      db = { ...saved.db, drafts: {}, isOnHold: true };
      if (lakeIs === "rolled back") lake = saved.lake;
      sync();
      const later = log.missingFrom(db.entries, [...replaced, ...lake.mirror]);
      append(later);
      for (const { kind, surveyId } of later) if (kind === "withholding") undoStacking(surveyId);
      refresh();
      // Finding what was sent since is the whole system's work.
      for (const { idno, holds } of catalog.values()) if (!holds.every(copyOf)) catalog.delete(idno);
    },
    confirmRestore: async () => void (db.isOnHold = false),

    async interruptJobs({ order, call, event }: Interruption) {
      for (let made = 0; made < call % 3; made++) nextCall(order)?.();
      if (!nextCall(order)) return false;
      if (event !== "failure") await event();
      return true;
    },
    async finishJobs() {
      for (let call = nextCall(), made = 0; call; call = nextCall()) {
        if (++made > 100) throw new Error("The jobs never end");
        call();
      }
    },

    look: async () => ({
      all: lake.all.map(({ label }) => label),
      officialUse: lake.ouo.map(({ label }) => label),
      underOfficialUse: [...lake.files],
      isPurgeInInbox: db.purgedThrough < db.entries.length,
      studies: [...catalog.values()].map((study) => ({ ...study, isInInbox: isExposed(study) })),
    }),
  };
  return product;
}

// The rules as the manual words them, in flags and sets. It imports nothing of the product, and has no log and no ids.
// Quotations are from docs/rules.md, docs/publishing.md and docs/operations.md. Change the words first, and this after them.
import { type Classification, type Data, type Folder, type Shelf, slotName, type Survey, surveyOf } from "./shelf";

export type Scope = "survey" | "series" | "country";

/** `followed` has the surveys that it has reached through a shared data file. `source` is the one that it has followed. */
type Restriction = { scope: Scope; of: Survey; followed: Set<string>; source?: Restriction };

export type Revision = {
  version: string;
  data: Data;
  approvedAs: Classification | null;
  /** The restrictions that close it. Until it is approved, this is its version's very own `unanswered`. */
  closedBy: Set<Restriction>;
};

export type Version = {
  name: string;
  /** As it was when last seen. */
  folder: Folder;
  hasVanished: boolean;
  revisions: Revision[];
  current: Revision;
  /** Its approved revisions, the last to be approved first. */
  approved: Revision[];
  wasOfficialUse: boolean;
  /** The restrictions that had not ended when it arrived, and since which nobody has confirmed it as Official Use. */
  unanswered: Set<Restriction>;
};

type Facts = {
  versions: Map<string, Version>;
  everMade: Restriction[];
  inForce: Set<Restriction>;
  withheld: Map<string, Restriction>;
  decided: Map<string, Revision[]>;
};

/** What a catalog has been given. */
export type Study = { idno: string; sentAs: Classification; holds: readonly string[] };

const label = ({ version, data }: Pick<Revision, "version" | "data">): string => `${version}@${data.bytes}`;

const sameSurvey = (a: Survey, b: Survey): boolean => a.name === b.name;

/** "A restriction covers one survey, a series (every survey of that name in a country, and their panels) or a country." */
function covers({ scope, of }: Restriction, survey: Survey): boolean {
  if (scope === "survey") return sameSurvey(of, survey);
  return of.country === survey.country && (scope === "country" || of.series === survey.series);
}

/** "Other spacing, encoding or file names do not [count], nor does a second copy." */
const wordings = ({ readmes }: Folder): string[] =>
  [...new Set(readmes.map(({ field, terms }) => `${field} ${terms}`))].sort();

const sameWording = (a: Folder, b: Folder): boolean =>
  a.readmes === b.readmes || wordings(a).join() === wordings(b).join();

const hasConfidentialReadme = ({ readmes }: Folder): boolean => readmes.some(({ field }) => field === "Confidential");

/** "Its README's Classification field gives one value." */
function reads({ readmes }: Folder): Classification | null {
  const [value = null, other] = new Set(readmes.flatMap(({ field }) => field ?? []));
  return other ? null : value;
}

export class Model {
  private facts: Facts = {
    versions: new Map(),
    everMade: [],
    inForce: new Set(),
    withheld: new Map(),
    decided: new Map(),
  };
  private backup: { facts: Facts; since: (() => void)[] } | null = null;
  isOnHold = false;
  /** How many times a restriction has followed a copy. */
  followed = 0;

  get versions(): Version[] {
    return [...this.facts.versions.values()];
  }

  get hasBackup(): boolean {
    return this.backup !== null;
  }

  /** The series and countries whose restriction a person can end. */
  get wideRestrictions(): { scope: Scope; of: Survey }[] {
    return [...this.facts.inForce].filter(({ scope }) => scope !== "survey");
  }

  private versionsOf(survey: Survey): Version[] {
    return this.versions.filter(({ folder }) => sameSurvey(folder.survey, survey));
  }

  private revision(name: string): Revision | undefined {
    return this.facts.versions.get(name.split("@")[0]!)?.revisions.find((revision) => label(revision) === name);
  }

  // What the library does

  /** A sync. */
  see(shelf: Shelf): void {
    // "Absence deletes nothing."
    for (const version of this.versions) version.hasVanished = !shelf.has(version.name);
    for (const [name, folder] of shelf) this.seeFolder(name, folder);
    this.followCopies();
  }

  private seeFolder(name: string, folder: Folder): void {
    const known = this.facts.versions.get(name);
    const before = known?.folder;
    const version = known ?? this.arrive(name, folder);
    version.folder = folder;

    let revision = version.revisions.find(({ data }) => data.bytes === folder.data.bytes);
    if (!revision) {
      revision = { version: name, data: folder.data, approvedAs: null, closedBy: version.unanswered };
      version.revisions.push(revision);
    }
    version.current = revision;

    // "A version's READMEs arrive or change their wording, and one of them reads Confidential."
    const isNewlyConfidential = hasConfidentialReadme(folder) && !(before && sameWording(before, folder));
    // "The wording of a version's READMEs changes after any of its revisions was approved. Adding or deleting a README counts."
    const isReworded = before !== undefined && version.approved.length > 0 && !sameWording(before, folder);
    if (isNewlyConfidential || isReworded) this.close("survey", folder.survey);
  }

  private arrive(name: string, folder: Folder): Version {
    // "That includes versions and surveys that arrive later."
    const unanswered = new Set([...this.facts.inForce].filter((one) => covers(one, folder.survey)));
    const current = { version: name, data: folder.data, approvedAs: null, closedBy: unanswered };
    const version = {
      name,
      folder,
      hasVanished: false,
      revisions: [current],
      current,
      approved: [],
      wasOfficialUse: false,
      unanswered,
    };
    this.facts.versions.set(name, version);
    return version;
  }

  /**
   * "It has the same data file, byte for byte, as a restricted or withheld revision of another survey." "Each
   * restriction follows a file once."
   */
  private followCopies(): void {
    const revisions = this.versions.flatMap((version) => version.revisions);
    for (const closed of revisions) {
      const home = surveyOf(closed.version);
      const withholding = this.facts.withheld.get(home.name);
      for (const copy of revisions) {
        if (copy.data.bytes !== closed.data.bytes) continue;
        const away = surveyOf(copy.version);
        if (sameSurvey(home, away)) continue;
        for (const closing of [...closed.closedBy, ...(withholding ? [withholding] : [])]) {
          const cause = closing.source ?? closing;
          // "The restriction of a series or a country also follows within it, to a new file that would otherwise be clean."
          const awaitsApproval = copy.approvedAs === null && this.facts.versions.get(copy.version)!.current === copy;
          const hasMetIt = cause.scope === "survey" || copy.closedBy.has(cause) || !awaitsApproval;
          if ((covers(cause, away) && hasMetIt) || cause.followed.has(away.name)) continue;
          cause.followed.add(away.name);
          this.close("survey", away, cause);
          this.followed++;
          return this.followCopies();
        }
      }
    }
    // "An open version has vanished, and its data file waits for approval in another version whose READMEs say something different."
    const renamed = this.versions.filter(({ hasVanished, revisions, folder }) =>
      revisions.some(
        (revision) =>
          hasVanished &&
          this.isOpen(revision) &&
          this.versions.some(
            (other) =>
              !other.hasVanished &&
              !other.current.approvedAs &&
              other.current.data.bytes === revision.data.bytes &&
              !sameWording(folder, other.folder),
          ),
      ),
    );
    for (const survey of new Set(renamed.map(({ folder }) => folder.survey))) this.close("survey", survey);
    if (renamed.length > 0) this.followCopies();
  }

  // What people do

  private close(scope: Scope, of: Survey, source?: Restriction): void {
    const restriction = { scope, of, followed: new Set<string>(), source };
    this.facts.everMade.push(restriction);
    this.facts.inForce.add(restriction);
    for (const version of this.versions.filter(({ folder }) => covers(restriction, folder.survey))) {
      version.unanswered.add(restriction);
      for (const revision of version.revisions) revision.closedBy.add(restriction);
    }
    this.backup?.since.push(() => this.close(scope, of));
  }

  restrict(scope: Scope, of: Survey): void {
    this.close(scope, of);
    this.followCopies();
  }

  /** "Ending a restriction reopens nothing. It only lets versions that arrive afterwards be clean." */
  end(scope: Scope, of: Survey): void {
    for (const one of this.facts.inForce) if (one.scope === scope && covers(one, of)) this.facts.inForce.delete(one);
  }

  approve(approvals: { version: Version; as: Classification }[]): void {
    for (const { version, as } of approvals) {
      const { current, folder } = version;
      current.approvedAs = as;
      version.approved.unshift(current);
      // "A person reopens one revision at a time." One approved as Confidential is "restricted by every restriction that covers it".
      current.closedBy = new Set(
        this.facts.everMade.filter((one) => as === "Confidential" && covers(one, folder.survey)),
      );
      if (as === "Confidential") continue;
      version.unanswered.clear();
      version.wasOfficialUse = true;
      // "A survey's restriction ends when one of its versions is approved as Official Use."
      this.end("survey", folder.survey);
    }
    // "A person approves one of its versions as Confidential, unless its README reads so and it was never approved as Official Use."
    for (const { version, as } of approvals)
      if (as === "Confidential" && (reads(version.folder) !== "Confidential" || version.wasOfficialUse))
        this.close("survey", version.folder.survey);
    this.followCopies();
  }

  /** "A withheld survey is in neither stack. When the withholding stops, its slot needs a new decision." */
  withhold(survey: Survey): void {
    this.facts.withheld.set(survey.name, { scope: "survey", of: survey, followed: new Set() });
    const others = this.decidedIn(survey).filter((revision) => !sameSurvey(surveyOf(revision.version), survey));
    this.facts.decided.set(slotName(survey), others);
    this.backup?.since.push(() => this.withhold(survey));
    this.followCopies();
  }

  stopWithholding(survey: Survey): void {
    this.facts.withheld.delete(survey.name);
  }

  decide(survey: Survey, revisions: Revision[]): void {
    this.facts.decided.set(slotName(survey), revisions);
  }

  takeBackup(): void {
    this.backup = { facts: structuredClone(this.facts), since: [] };
  }

  /**
   * "Every decision up to the backup comes back. Later ones do not." Of a later restriction or withholding: "Keeps it, even if
   * it has ended since", unless it "was lost with both the database and the lake". It "ends with the daily job."
   */
  restore(shelf: Shelf, isAllLost: boolean): void {
    const { facts, since } = this.backup!;
    this.facts = structuredClone(facts);
    this.backup = { facts, since: [] };
    if (!isAllLost) for (const again of since) again();
    this.isOnHold = true;
    this.see(shelf);
  }

  // What follows

  isWithheld(survey: Survey): boolean {
    return this.facts.withheld.has(survey.name);
  }

  /** "A person approved it as Official Use and no restriction that covers it has been made since." */
  isOpen(revision: Revision): boolean {
    return revision.approvedAs === "Official Use" && revision.closedBy.size === 0;
  }

  /** "The version uses its stacked revision, or else the last approved one." One or none. */
  private standingFor({ current, approved, folder }: Version): Revision[] {
    if (current.approvedAs) return [current];
    const stacked = approved.filter((revision) => this.decidedIn(folder.survey).includes(revision));
    return [...stacked, ...approved].slice(0, 1);
  }

  /** "Repeating an approval that is still valid changes nothing." */
  isConfirmedAs({ current }: Version, as: Classification): boolean {
    return as === "Confidential" ? current.approvedAs === as : this.isOpen(current);
  }

  /** What a bulk approval would confirm it as, or null if it needs a reason. */
  cleanAs(version: Version): Classification | null {
    const { folder, current } = version;
    const { survey } = folder;
    const as = reads(folder);
    if (version.hasVanished) return null;
    // "The country or the year in the data differs from the folder's. A panel's years may differ."
    if (current.data.country !== survey.country || (current.data.year !== survey.year && !survey.isPanel)) return null;
    // "Such a restriction has followed its data file from another survey."
    if ([...version.unanswered].some(({ source }) => source)) return null;
    if (as !== "Official Use") return as;
    // "It would be Official Use while a version of its survey, itself included, counts as Confidential or has a README that reads so."
    const isConfidential = (one: Version): boolean =>
      hasConfidentialReadme(one.folder) || this.standingFor(one).some((revision) => !this.isOpen(revision));
    return this.versionsOf(survey).some(isConfidential) || version.unanswered.size > 0 ? null : as;
  }

  /** "Among a slot's approved versions, leaving out panels and withheld surveys", best first. */
  candidates(slot: string): Revision[] {
    return this.versions
      .filter(({ folder: { survey } }) => slotName(survey) === slot && !survey.isPanel && !this.isWithheld(survey))
      .sort((a, b) => b.folder.adaptation - a.folder.adaptation)
      .flatMap((version) => this.standingFor(version));
  }

  /** "A person picks one survey, whose versions the rule then follows." */
  bestOf(survey: Survey): Revision | undefined {
    return this.candidates(slotName(survey)).find((revision) => sameSurvey(surveyOf(revision.version), survey));
  }

  decidedIn(survey: Survey): Revision[] {
    return this.facts.decided.get(slotName(survey)) ?? [];
  }

  /** "`gld_harmonized_all` holds the decided revisions, and `gld_harmonized_ouo` those that are Official Use." */
  stacks(): { all: string[]; officialUse: string[] } {
    const decided = [...this.facts.decided.values()].flat();
    return {
      all: decided.map(label).sort(),
      officialUse: decided
        .filter((revision) => this.isOpen(revision))
        .map(label)
        .sort(),
    };
  }

  /** "Only a person's valid confirmation puts rows in the Official Use stack", its history or its files. */
  mayBeOfficialUse(name: string): boolean {
    const revision = this.revision(name);
    return revision !== undefined && this.isOpen(revision) && !this.isWithheld(surveyOf(revision.version));
  }

  /**
   * "Whatever was sent as Official Use and holds a revision that is not open", or a withheld survey "whatever it was sent as".
   * A restore can take the approval away. It then "adopts its study, so that a restriction brings it to the inbox".
   */
  mustBeInInbox({ sentAs, holds }: Study): boolean {
    return holds.some((name) => {
      if (this.isWithheld(surveyOf(name))) return true;
      const revision = this.revision(name);
      if (sentAs !== "Official Use") return false;
      if (revision) return revision.approvedAs ? !this.isOpen(revision) : revision.closedBy.size > 0;
      return [...this.facts.inForce].some((restriction) => covers(restriction, surveyOf(name)));
    });
  }

  /** Why this may not be sent now, if it may not. `shelf` is the library as it is, which no sync may have seen yet. */
  objectionTo(study: Study, shelf: Shelf): string | null {
    if (this.isOnHold) return "a restore is not confirmed";
    if (study.holds.some((name) => !this.revision(name)?.approvedAs)) return "it holds what nobody has approved";
    if (this.mustBeInInbox(study)) return "it holds what is closed or withheld";
    const hasChanged = (name: string): boolean => {
      const { folder, name: version } = this.facts.versions.get(this.revision(name)!.version)!;
      return !sameWording(folder, shelf.get(version) ?? folder);
    };
    return study.sentAs === "Official Use" && study.holds.some(hasChanged) ? "a README has changed" : null;
  }
}

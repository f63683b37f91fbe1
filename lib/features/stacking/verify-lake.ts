import type { Lake, StackCount, TableVersion } from "@/lib/adapters/lake/lake";
import { groupBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/format";
import { indicatorsTable } from "@/lib/core/names/table-names";
import { belongsIn, isAllowedIn, stacks, stackTitles, type Stack } from "@/lib/core/surveys/stacks";
import type { RevisionState, SurveyState } from "@/lib/core/surveys/survey-state";

export type Fault = { rule: "no leak" | "exact stacks" | "convergence"; message: string };

/** Compares the lake's own files with the decisions. It trusts neither the stacks' logs nor our copy of them. */
export async function verifyLake(
  lake: Lake,
  surveys: readonly SurveyState[],
  onTable: () => void,
  isOnHold = false,
): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const stack of stacks) {
    faults.push(...checkStack(stack, await lake.countStackRows(stack), surveys, isOnHold && stack === "ouo"));
    onTable();
  }
  faults.push(...(await checkIndicators(lake, surveys)));
  for (const survey of surveys) {
    faults.push(...(await checkSurveyTable(lake, survey)));
    onTable();
  }
  return faults;
}

const revisionsOf = (surveys: readonly SurveyState[]): { survey: SurveyState; revision: RevisionState }[] =>
  surveys.flatMap((survey) =>
    survey.versions.flatMap(({ revisions }) => revisions.map((revision) => ({ survey, revision }))),
  );

const NOT_OPEN = "which is withheld or not confirmed as Official Use";

function notOfficialUse(labels: readonly string[], surveys: readonly SurveyState[]): string[] {
  const allowed = revisionsOf(surveys).filter(({ survey, revision }) => isAllowedIn("ouo", survey, revision));
  const ids = new Set(allowed.map(({ revision }) => revision.id));
  return [...new Set(labels)].filter((label) => !ids.has(label));
}

async function checkIndicators(lake: Lake, surveys: readonly SurveyState[]): Promise<Fault[]> {
  const labels = (await lake.readSummary(indicatorsTable, ["gld_revision"])).map(([label]) => label ?? "no revision");
  const faults = notOfficialUse(labels, surveys).map((label): Fault => ({
    rule: "no leak",
    message: `${indicatorsTable}: it holds figures of ${label}, ${NOT_OPEN}.`,
  }));
  if (await lake.isAsReplaced(indicatorsTable)) return faults;
  const message = `${indicatorsTable}: it has earlier or changed files, which may hold any figures.`;
  return [...faults, { rule: "convergence", message }];
}

function checkStack(stack: Stack, count: StackCount, surveys: readonly SurveyState[], isOnHold: boolean): Fault[] {
  const faults: Fault[] = [];
  const fault = (rule: Fault["rule"], message: string): number =>
    faults.push({ rule, message: `${stackTitles[stack]}: ${message}` });
  for (const label of stack === "ouo" ? notOfficialUse(count.labelsOnDisk, surveys) : [])
    fault("no leak", `a file holds rows of ${label}, ${NOT_OPEN}.`);

  const unexplained = groupBy(count.live, (rows) => rows.label);
  for (const { survey, revision } of revisionsOf(surveys).filter((one) => belongsIn(stack, one.survey, one.revision))) {
    const held = unexplained.get(revision.id) ?? [];
    unexplained.delete(revision.id);
    const rows = held.reduce((sum, part) => sum + part.rows, 0);
    const waitsToEnter = isOnHold && rows === 0;
    if (rows !== revision.rows && !waitsToEnter)
      fault("exact stacks", `it holds ${counted(rows, "row")} of ${revision.id}, not ${revision.rows}.`);
    const isMisplaced = held.some(
      (part) =>
        part.country !== survey.country ||
        part.year !== survey.year ||
        part.quarter !== survey.quarter ||
        part.survey !== survey.name,
    );
    if (isMisplaced)
      fault("exact stacks", `rows of ${revision.id} have another country, year, survey name or quarter.`);
  }
  for (const label of unexplained.keys())
    fault("exact stacks", `it holds rows of ${label}, although no decision includes them.`);

  for (const file of count.damagedFiles) fault("exact stacks", `${file} is missing or damaged.`);
  for (const file of count.leftovers) fault("convergence", `${file} belongs to no commit.`);
  return faults;
}

export function holdsRevision(versions: readonly TableVersion[], { id, rows, tableVersion }: RevisionState): boolean {
  const pinned = versions.find((held) => held.version === tableVersion);
  return pinned?.label === id && pinned.rows === rows && pinned.filesPresent;
}

async function checkSurveyTable(lake: Lake, survey: SurveyState): Promise<Fault[]> {
  const { versions, head } = await lake.describeTable(survey.id);
  const lost = survey.versions
    .flatMap((version) => version.revisions)
    .filter((revision) => !revision.isLost && !holdsRevision(versions, revision));
  for (const { id } of lost) await lake.noteDamage(id);
  const messages = lost.map(({ id, tableVersion }) => `its version ${tableVersion} does not hold ${id}.`);

  const highest = survey.versions.find(({ current }) => current && !current.isLost)?.current;
  if (highest && head?.label !== highest.id)
    messages.push(`its latest table version is not its highest version, ${highest.id}.`);
  return messages.map((message) => ({ rule: "convergence", message: `${survey.id}: ${message}` }));
}

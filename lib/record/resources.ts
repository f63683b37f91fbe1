import { posix } from "node:path";
import type { Classification } from "@/lib/terms/classification";
import { countryName } from "./country-name";
import { defaultRecordSettings, type RecordSettings } from "./record-settings";
import { recordValuesOf } from "./survey-metadata";

/** What a person changed before sign-off. Paths are relative to the version folder. */
export type ResourceChoices = {
  /** Wins over `include`. The data file cannot be left out. */
  leaveOut: string[];
  /** Files in Doc that look like microdata and are to be sent all the same. */
  include: string[];
  /** By the resource's file name. */
  titles: Record<string, string>;
};

type ResourceInput = {
  name: string;
  /** The version folder's path. Like the other paths, it is relative to the library's root. */
  folder: string;
  country: string;
  dataPath: string;
  programPath: string | null;
  paths: string[];
  classification: Classification;
  isReadme: (path: string) => boolean;
  looksLikeMicrodata: (path: string) => boolean;
  metadata?: Record<string, string>;
  settings?: RecordSettings;
  countryName?: string;
  choices?: ResourceChoices;
};

type Member = { path: string; nameInZip: string };
type Resource = {
  fileName: string;
  title: string;
  /** The catalog gates dat/micro. Anyone can download the other types. */
  type: "dat/micro" | "prg" | "doc/qst" | "doc/tec";
  author: string;
  zipped: boolean;
  members: Member[];
};
/** `canInclude` is false where a rule keeps the file out, whatever a person chooses. */
type LeftOut = { path: string; reason: string; canInclude: boolean };

/** A file goes into the first bundle whose `place` it is in, and is named in the zip by the rest of its path. */
const bundles = [
  { title: "Questionnaires", type: "doc/qst", place: /^docs?\/questionn?aires?\//i },
  { title: "Technical Documents", type: "doc/tec", place: /^docs?\//i },
  { title: "Additional Data", type: "dat/micro", place: /^data\/additional[ _-]?data\//i },
] as const;

const NO_CHOICES: ResourceChoices = { leaveOut: [], include: [], titles: {} };

/** What a version publishes. Every path is either a member of one resource or left out with a reason. */
export function planResources(input: ResourceInput): { resources: Resource[]; leftOut: LeftOut[] } {
  const { name, dataPath, programPath, settings = defaultRecordSettings, choices = NO_CHOICES } = input;
  const { producer } = recordValuesOf(input.metadata ?? {}, input.countryName ?? countryName(input.country));
  const bundleOf = (path: string): (typeof bundles)[number] | undefined =>
    path === programPath ? undefined : bundles.find(({ place }) => place.test(inFolder(path, input)));

  const others = [...new Set([...input.paths, programPath ?? dataPath])].filter((path) => path !== dataPath);
  const leftOut: LeftOut[] = [];
  const sent: string[] = [];
  for (const path of others.sort(byComposedName)) {
    const why = whyLeftOut(path, path === programPath ? "prg" : bundleOf(path)?.type, input);
    if (why) leftOut.push({ path, ...why });
    else sent.push(path);
  }

  const resources = [single(dataPath, "Harmonized Data", "dat/micro", settings.teamName)];
  if (programPath && sent.includes(programPath)) {
    resources.push(single(programPath, "Harmonization Program", "prg", settings.teamName));
  }
  for (const bundle of bundles) {
    const { title, type, place } = bundle;
    const members = sent
      .filter((path) => bundleOf(path) === bundle)
      .map((path) => ({ path, nameInZip: inFolder(path, input).replace(place, "") }));
    if (members.length === 0) continue;
    const author = type === "dat/micro" ? settings.teamName : producer;
    const fileName = uploadName(`${name}_${title}.zip`);
    resources.push({ fileName, title, type, author, zipped: true, members: withPortableNames(members) });
  }

  const titles = new Map(Object.entries(choices.titles));
  const retitled = resources.map((resource) => ({
    ...resource,
    title: titles.get(resource.fileName)?.trim() || resource.title,
  }));
  return { resources: retitled, leftOut };
}

const inFolder = (path: string, { folder }: ResourceInput): string =>
  path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : "";

/** macOS stores an accent apart from its letter. That must not reorder a zip, or its hash would change. */
function byComposedName(a: string, b: string): number {
  const [left, right] = a.normalize() === b.normalize() ? [a, b] : [a.normalize(), b.normalize()];
  return left < right ? -1 : 1;
}

function whyLeftOut(
  path: string,
  type: Resource["type"] | undefined,
  input: ResourceInput,
): Omit<LeftOut, "path"> | null {
  if (input.classification === "Confidential" && input.isReadme(path)) {
    return { reason: "A Confidential version is published without its READMEs.", canInclude: false };
  }
  if (type === undefined) {
    return {
      reason: "Only the data file, the program, Doc and Data/Additional Data are published.",
      canInclude: false,
    };
  }

  // Both err towards sending less: leaving out covers either spelling of an accent, including only the one shown.
  const { leaveOut, include } = input.choices ?? NO_CHOICES;
  const file = inFolder(path, input);
  if (leaveOut.some((chosen) => chosen.normalize() === file.normalize())) {
    return { reason: "A person left it out.", canInclude: true };
  }
  if (type !== "dat/micro" && input.looksLikeMicrodata(path) && !include.includes(file)) {
    const reason =
      "It may hold microdata, and anyone can download documents. Include it only if it holds no respondents' rows.";
    return { reason, canInclude: true };
  }
  return null;
}

function single(path: string, title: string, type: Resource["type"], author: string): Resource {
  const fileName = uploadName(posix.basename(path));
  return { fileName, title, type, author, zipped: false, members: [{ path, nameInZip: fileName }] };
}

/** The Editor matches resources by file name and rewrites odd characters, so a name must survive it unchanged. */
function uploadName(name: string): string {
  const { name: stem, ext } = posix.parse(name.normalize());
  return (stem.replace(/[^a-z\d-]+/gi, "_").replace(/^_|_$/g, "") || "file") + ext.toLowerCase();
}

const FORBIDDEN = /[\p{Cc}\\:*?"<>|]|[. ](?=\/|$)/gu;
/** Windows takes NUL.pdf for a device. */
const BEFORE_DEVICE = /(?<=^|\/)(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$))/gi;

/** Names that unzip on Windows and macOS too, where some characters are forbidden and case does not tell files apart. */
function withPortableNames(members: Member[]): Member[] {
  const used = new Set<string>();
  return members.map(({ path, nameInZip }) => {
    const safe = nameInZip.normalize().replace(FORBIDDEN, "_").replace(BEFORE_DEVICE, "_");
    const { dir, name, ext } = posix.parse(safe);
    let unique = safe;
    for (let copy = 2; used.has(unique.toLowerCase()); copy++) unique = posix.join(dir, `${name} (${copy})${ext}`);
    used.add(unique.toLowerCase());
    return { path, nameInZip: unique };
  });
}

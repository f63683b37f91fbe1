import { posix } from "node:path";
import type { Classification } from "@/lib/text/classification";
import { countryName } from "./country-name";
import { defaults } from "./defaults";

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
type LeftOut = { path: string; reason: string };

/** A file goes into the first bundle whose `place` it is in, and is named in the zip by the rest of its path. */
const bundles = [
  { title: "Questionnaires", type: "doc/qst", place: /^docs?\/questionn?aires?\//i },
  { title: "Technical Documents", type: "doc/tec", place: /^docs?\//i },
  { title: "Additional Data", type: "dat/micro", place: /^data\/additional[ _-]?data\//i },
] as const;

/** What a version publishes. Every path is either a member of one resource or left out with a reason. */
export function planResources(input: ResourceInput): { resources: Resource[]; leftOut: LeftOut[] } {
  const { name, folder, dataPath, programPath } = input;
  const inFolder = (path: string): string => (path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : "");
  const bundleOf = (path: string): (typeof bundles)[number] | undefined =>
    bundles.find(({ place }) => place.test(inFolder(path)));

  const others = [...new Set([...input.paths, programPath ?? dataPath])].filter((path) => path !== dataPath).sort();
  const leftOut: LeftOut[] = [];
  const sent: string[] = [];
  for (const path of others) {
    const reason = whyLeftOut(path, path === programPath ? "prg" : bundleOf(path)?.type, input);
    if (reason) leftOut.push({ path, reason });
    else sent.push(path);
  }

  const resources = [single(dataPath, "Harmonized Data", "dat/micro")];
  if (programPath && sent.includes(programPath)) resources.push(single(programPath, "Harmonization Program", "prg"));
  for (const bundle of bundles) {
    const { title, type, place } = bundle;
    const members = sent
      .filter((path) => bundleOf(path) === bundle)
      .map((path) => ({ path, nameInZip: inFolder(path).replace(place, "") }));
    if (members.length === 0) continue;
    const author = type === "dat/micro" ? defaults.team.name : defaults.producerOf(countryName(input.country));
    const fileName = uploadName(`${name}_${title}.zip`);
    resources.push({ fileName, title, type, author, zipped: true, members: withPortableNames(members) });
  }
  return { resources, leftOut };
}

function whyLeftOut(path: string, type: Resource["type"] | undefined, input: ResourceInput): string | null {
  if (input.classification === "Confidential" && input.isReadme(path)) {
    return "A Confidential version is published without its READMEs.";
  }
  if (type === undefined) return "Only the data file, the program, Doc and Data/Additional Data are published.";
  if (type !== "dat/micro" && input.looksLikeMicrodata(path)) {
    return "It may hold microdata, and anyone can download documents. Move data to Data/Additional Data, and unpack archives.";
  }
  return null;
}

function single(path: string, title: string, type: Resource["type"]): Resource {
  const fileName = uploadName(posix.basename(path));
  return { fileName, title, type, author: defaults.team.name, zipped: false, members: [{ path, nameInZip: fileName }] };
}

/** The Editor matches resources by file name and rewrites odd characters, so a name must survive it unchanged. */
function uploadName(name: string): string {
  const { name: stem, ext } = posix.parse(name);
  return stem.replace(/[^\w-]+/g, "_") + ext.toLowerCase();
}

/** Names that unzip on Windows and macOS too, where some characters are forbidden and case does not tell files apart. */
function withPortableNames(members: Member[]): Member[] {
  const used = new Set<string>();
  return members.map(({ path, nameInZip }) => {
    const safe = nameInZip.normalize().replace(/[\p{Cc}\\:*?"<>|]|[. ](?=\/|$)/gu, "_");
    const { dir, name, ext } = posix.parse(safe);
    let unique = safe;
    for (let copy = 2; used.has(unique.toLowerCase()); copy++) unique = posix.join(dir, `${name} (${copy})${ext}`);
    used.add(unique.toLowerCase());
    return { path, nameInZip: unique };
  });
}

import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { flush, ifPresent, linkOrCopy, sha256OfFile, withScratch } from "@/lib/disk/disk";
import { refusal } from "@/lib/errors/curator-error";
import { findingOf } from "@/lib/errors/finding";
import { scratchDirIn } from "@/lib/settings/settings";
import { sha256 } from "@/lib/text/digest";
import type { Catalog, Sending, Study } from "./catalog";
import { DEPOSIT_FOLDER } from "./destination";

const MANIFEST = "manifest.json";
const DICTIONARY = "dictionary.json";

/** A catalog that is a folder a study: `<idno>.json`, the dictionary, the files, and a manifest with their checksums. */
export function depositFolder(dataDir: string): Catalog {
  const catalogDir = join(dataDir, "catalog");
  const folderOf = (idno: string): string => join(catalogDir, plainName(idno));
  const asideOf = (idno: string, use: "new" | "old"): string =>
    join(scratchDirIn(dataDir), `${plainName(idno)}.${use}`);

  /** Moved aside first, so that nobody ever sees half a study. */
  async function remove(idno: string): Promise<void> {
    const old = asideOf(idno, "old");
    await mkdir(scratchDirIn(dataDir), { recursive: true });
    await erase(old);
    await ifPresent(rename(folderOf(idno), old));
    await erase(old);
  }

  return {
    destination: DEPOSIT_FOLDER,

    async assertAcceptable(study) {
      plainName(study.idno);
      const names = namesIn(study).map(plainName);
      const repeated = names.find((name, index) => names.indexOf(name) !== index);
      if (repeated === undefined) return;
      throw refusal("STUDY_NOT_ACCEPTABLE", `Two files would be called ${repeated}.`, "Leave one of them out.");
    },

    async lookUp(idno) {
      const location = folderOf(idno);
      const names = await ifPresent(readdir(location));
      return names && { location, isLive: names.includes(MANIFEST) };
    },

    async publish(study, sending) {
      const staged = asideOf(study.idno, "new");
      await sending.assertLease();
      await erase(staged);
      try {
        await stage(study, sending, staged);
        sending.step("Deposit the study");
        await sending.beforeLive();
        await sending.assertLease();
        await mkdir(catalogDir, { recursive: true });
        await remove(study.idno);
        await rename(staged, folderOf(study.idno));
        await flush(catalogDir);
      } finally {
        await erase(staged);
      }
    },

    // Nothing is ever queued here.
    async halt() {},

    async readBack(study, look) {
      const location = folderOf(study.idno);
      const names = await ifPresent(readdir(location));
      return names && { location, differences: await compare(study, location, names, look) };
    },

    async withdraw(idno, errand) {
      errand.step("Delete the study");
      await errand.assertLease();
      await erase(asideOf(idno, "new"));
      await remove(idno);
      await ifPresent(flush(catalogDir));
    },

    probe: async () => [
      await findingOf("Write to the deposit folder", async () => {
        await withScratch(join(catalogDir, ".probe-"), (dir) => writeFile(join(dir, MANIFEST), "{}"));
        return catalogDir;
      }),
    ],
  };
}

const namesIn = ({ idno, files }: Study): string[] => [
  `${idno}.json`,
  DICTIONARY,
  MANIFEST,
  ...files.map(({ fileName }) => fileName),
];

const manifestOf = ({ idno, record, files, ...study }: Study): object => ({
  idno,
  classification: study.classification,
  access_policy: study.accessPolicy,
  signed_digest: study.digest,
  record: { name: `${idno}.json`, size: Buffer.byteLength(record), sha256: sha256(record) },
  files: files.map(({ fileName, title, type, author, size, sha256 }) => ({
    name: fileName,
    title,
    type,
    author,
    size,
    sha256,
  })),
});

async function stage(study: Study, sending: Sending, folder: string): Promise<void> {
  const totalBytes = study.files.reduce((sum, { size }) => sum + size, 0);
  const report = sending.step("Copy the files", totalBytes, "bytes");
  await mkdir(folder, { recursive: true });
  let copied = 0;
  for (const file of study.files) {
    await sending.lend(file, (path) => linkOrCopy(path, join(folder, plainName(file.fileName))));
    report((copied += file.size));
  }
  const write = (name: string, text: string): Promise<void> => writeFile(join(folder, name), text, { flag: "wx" });
  await write(`${study.idno}.json`, study.record);
  await write(DICTIONARY, `${JSON.stringify(study.dictionary, null, 2)}\n`);
  await write(MANIFEST, `${JSON.stringify(manifestOf(study), null, 2)}\n`);
  for (const name of await readdir(folder)) await flush(join(folder, name));
  await flush(folder);
}

async function compare(study: Study, folder: string, names: string[], look: "quick" | "full"): Promise<string[]> {
  const text = (name: string): Promise<string> => readFile(join(folder, name), "utf8");
  const holds = async (name: string, value: object): Promise<boolean> =>
    isDeepStrictEqual(parseOrNull(await text(name)), value);

  async function isAsSigned(name: string): Promise<boolean> {
    if (name === MANIFEST) return holds(name, manifestOf(study));
    if (name === DICTIONARY) return holds(name, study.dictionary);
    const file = study.files.find(({ fileName }) => fileName === name);
    if (!file) return (await text(name)) === study.record;
    const path = join(folder, name);
    return (await stat(path)).size === file.size && (look === "quick" || (await sha256OfFile(path)) === file.sha256);
  }

  const wanted = namesIn(study);
  const differences = names.filter((name) => !wanted.includes(name)).map((name) => `${name} is there, unsigned.`);
  for (const name of wanted) {
    if (!names.includes(name)) differences.push(`${name} is missing.`);
    else if (!(await isAsSigned(name))) differences.push(`${name} is not as it was signed.`);
  }
  return differences;
}

function parseOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function plainName(name: string): string {
  if (name !== "" && name === basename(name) && !name.startsWith(".")) return name;
  throw refusal("STUDY_NOT_ACCEPTABLE", `"${name}" is not a plain file name.`, "Rename it, or leave it out.");
}

const erase = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { flush, ifPresent, linkOrCopy, withScratch } from "@/lib/disk/disk";
import { refusal } from "@/lib/errors/curator-error";
import { findingOf } from "@/lib/errors/finding";
import { scratchDirIn } from "@/lib/settings/settings";
import type { Catalog, Sending, Study } from "./catalog";
import {
  compare,
  DICTIONARY,
  entriesOf,
  hasFile,
  isSomebodyElses,
  MANIFEST,
  manifestOf,
  namesIn,
} from "./deposit-contents";
import { DEPOSIT_FOLDER } from "./destination";
import { notOurs } from "./not-ours";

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
      const entries = await entriesOf(location);
      return entries && { location, isLive: hasFile(entries, MANIFEST) };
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
        if (sending.isFirst && (await isSomebodyElses(folderOf(study.idno))))
          throw notOurs(study.idno, folderOf(study.idno));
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
      const entries = await entriesOf(location);
      return entries && { location, differences: await compare(study, location, entries, look) };
    },

    async withdraw(idno, errand) {
      errand.step("Delete the study");
      await errand.assertLease();
      await erase(asideOf(idno, "new"));
      if (errand.isFirst && (await isSomebodyElses(folderOf(idno)))) return "left somebody else's";
      await remove(idno);
      await ifPresent(flush(catalogDir));
      return "removed";
    },

    probe: async () => [
      await findingOf("Write to the deposit folder", async () => {
        await withScratch(join(catalogDir, ".probe-"), (dir) => writeFile(join(dir, MANIFEST), "{}"));
        return catalogDir;
      }),
    ],
  };
}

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

function plainName(name: string): string {
  if (name !== "" && name === basename(name) && !name.startsWith(".")) return name;
  throw refusal("STUDY_NOT_ACCEPTABLE", `"${name}" is not a plain file name.`, "Rename it, or leave it out.");
}

const erase = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

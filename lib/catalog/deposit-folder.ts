import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { flush, ifPresent, linkOrCopy, sha256OfFile } from "@/lib/disk/disk";
import { scratchDirIn } from "@/lib/settings/settings";
import { sha256 } from "@/lib/text/digest";
import type { Catalog, Study } from "./catalog";
import { DEPOSIT_FOLDER } from "./destination";

const MANIFEST = "manifest.json";

/** A catalog that is a folder a study: `<idno>.json`, the files, and a manifest with their checksums. */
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

    async publish(study, filesDir, beforeLive) {
      const staged = asideOf(study.idno, "new");
      await erase(staged);
      try {
        await stage(study, filesDir, staged);
        await beforeLive();
        await mkdir(catalogDir, { recursive: true });
        await remove(study.idno);
        await rename(staged, folderOf(study.idno));
        await flush(catalogDir);
      } finally {
        await erase(staged);
      }
    },

    holds: async (idno) => (await ifPresent(stat(join(folderOf(idno), MANIFEST)))) !== null,

    async readBack(idno) {
      const location = folderOf(idno);
      const names = await ifPresent(readdir(location));
      if (!names) return null;

      const manifest: unknown = JSON.parse(await readFile(join(location, MANIFEST), "utf8"));
      const files = [];
      for (const fileName of names.filter((name) => name !== MANIFEST && name !== `${idno}.json`)) {
        files.push({ fileName, sha256: await sha256OfFile(join(location, fileName)) });
      }
      return {
        location,
        record: await readFile(join(location, `${idno}.json`), "utf8"),
        accessPolicy: z.object({ access_policy: z.string() }).parse(manifest).access_policy,
        files,
      };
    },

    async withdraw(idno) {
      await erase(asideOf(idno, "new"));
      await remove(idno);
      await ifPresent(flush(catalogDir));
    },
  };
}

async function stage(study: Study, filesDir: string, folder: string): Promise<void> {
  const { idno, record, files } = study;
  await mkdir(folder, { recursive: true });
  for (const { fileName } of files) {
    await linkOrCopy(join(filesDir, fileName), join(folder, plainName(fileName)));
  }
  const manifest = {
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
  };
  await writeFile(join(folder, `${idno}.json`), record, { flag: "wx" });
  await writeFile(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`, { flag: "wx" });
  for (const name of await readdir(folder)) await flush(join(folder, name));
  await flush(folder);
}

function plainName(name: string): string {
  if (name !== basename(name) || name.startsWith(".")) throw new Error(`"${name}" is not a plain file name.`);
  return name;
}

const erase = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

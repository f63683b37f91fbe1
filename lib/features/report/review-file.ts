import { basename, resolve, sep } from "node:path";
import { startMeasuring } from "@/lib/adapters/lake/stack/measure-file";
import { hasErrorCode, noSuchFile } from "@/lib/base/errors";
import { identityOfVersion } from "@/lib/core/names/folder-name";
import type { About, Profile } from "@/lib/core/surveys/profile";
import type { Period } from "@/lib/features/benchmarks/verdicts";
import { notChecked } from "@/lib/features/quality/checks/check";
import { errorsOf } from "@/lib/features/quality/checks/results";
import { Column } from "@/lib/features/quality/profile/column";
import { startProfile } from "@/lib/features/quality/profile/profile-file";
import { dataObjections } from "@/lib/features/review/rules";
import { StataFile } from "@/lib/formats/stata/stata-file";

// A data file outside any library. Nothing is written.

const NEED_A_FOLDER = ["versions-match-folder", "country-matches-folder", "year-matches-folder"];
const NO_VERSION = "Neither the file's name nor its folder names a version.";

export type LooseFile = {
  path: string;
  about: About & Period;
  profile: Profile;
  /** What would stop its bulk approval. */
  problems: string[];
  /** What a reviewer would only be told. */
  remarks: string[];
};

/** As the library would know it, by a version folder above it, or else by its own name. */
function aboutByName(path: string): (About & Period) | null {
  const [fileName = "", ...folders] = resolve(path).split(sep).reverse();
  const stem = /^.+?_M_V\d+_A/i.exec(fileName)?.[0] ?? "";
  const identity = [...folders.slice(0, 3), stem].map(identityOfVersion).find(Boolean);
  if (!identity) return null;
  const { country, year, yearEnd, quarter, master, adaptation, panel } = identity;
  return { fileName, country, year, yearEnd, quarter, master, adaptation, panel };
}

function aboutByFirstRow(file: StataFile, fileName: string): About {
  const [group = []] = file.rowGroups();
  function first(wanted: string): string {
    const stored = group[file.variables.findIndex(({ name }) => name.toLowerCase() === wanted)];
    return stored ? new Column(stored).text(stored.codes[0]!).trim().toUpperCase() : "";
  }
  const keys = { country: first("countrycode"), year: Number(first("year")), panel: /PANEL/.test(first("survname")) };
  return { fileName, ...keys, master: 0, adaptation: 0 };
}

function review(file: StataFile, about: LooseFile["about"], isNamed: boolean, now: Date): Omit<LooseFile, "path"> {
  const passes = [startMeasuring(file, about), startProfile(file, about, { thisYear: now.getUTCFullYear() })] as const;
  for (const group of file.rowGroups()) for (const pass of passes) pass.add(group);

  const [{ fit, warnings }, profile] = [passes[0].finish(), passes[1].finish()];
  const checks = profile.checks.map((check) =>
    isNamed || !NEED_A_FOLDER.includes(check.id) ? check : { id: check.id, ...notChecked(NO_VERSION) },
  );
  const problems = dataObjections(about, { ...fit, rows: profile.rows, errors: errorsOf(checks) });
  return {
    about,
    profile: { ...profile, checks },
    problems: problems.map(({ message }) => message),
    remarks: warnings.map(({ message }) => message),
  };
}

export async function reviewLooseFile(path: string, now: Date): Promise<LooseFile> {
  const [fileName, named] = [basename(path), aboutByName(path)];
  try {
    const about = named ?? (await StataFile.read(path, fileName, (file) => aboutByFirstRow(file, fileName)));
    return { path, ...(await StataFile.read(path, fileName, (file) => review(file, about, named !== null, now))) };
  } catch (error) {
    throw hasErrorCode(error, "ENOENT") ? noSuchFile(path) : error;
  }
}

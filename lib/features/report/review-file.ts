import { basename, resolve, sep } from "node:path";
import { measureFile } from "@/lib/adapters/lake/stack/measure-file";
import { hasErrorCode, refusal } from "@/lib/base/errors";
import { identityOfVersion } from "@/lib/core/names/folder-name";
import type { About, Profile } from "@/lib/core/surveys/profile";
import type { Period } from "@/lib/features/benchmarks/verdicts";
import { notChecked } from "@/lib/features/quality/checks/check";
import { errorsOf } from "@/lib/features/quality/checks/results";
import { Column } from "@/lib/features/quality/profile/column";
import { profileFile } from "@/lib/features/quality/profile/profile-file";
import { dataObjections } from "@/lib/features/review/rules";
import { StataFile } from "@/lib/formats/stata/stata-file";

// A data file outside any library. Nothing is written.

const NEED_A_FOLDER = ["versions-match-folder", "country-matches-folder", "year-matches-folder"];
const NO_VERSION = "Neither the file's name nor its folder names a version.";

export type LooseFile = { path: string; about: About & Period; profile: Profile };

/** As the library would know it, by a version folder above it, or else by its own name. */
function aboutByName(path: string): (About & Period) | null {
  const [fileName = "", ...folders] = resolve(path).split(sep).reverse();
  const stem = /^.+?_M_V\d+_A/i.exec(fileName)?.[0] ?? "";
  const identity = [...folders.slice(0, 3), stem].map(identityOfVersion).find(Boolean);
  if (!identity) return null;
  const { country, year, yearEnd, quarter, master, adaptation, panel } = identity;
  return { fileName, country, year, yearEnd, quarter, master, adaptation, panel };
}

const aboutByFirstRow = (path: string): Promise<About> =>
  StataFile.read(path, basename(path), (file) => {
    const [group = []] = file.rowGroups();
    function first(wanted: string): string {
      const stored = group[file.variables.findIndex(({ name }) => name.toLowerCase() === wanted)];
      const column = stored && new Column(stored);
      return (
        column
          ?.text(column.codes[0] ?? 0)
          .trim()
          .toUpperCase() ?? ""
      );
    }
    const keys = { country: first("countrycode"), year: Number(first("year")), panel: /PANEL/.test(first("survname")) };
    return { fileName: basename(path), ...keys, master: 0, adaptation: 0 };
  });

export async function profileLooseFile(path: string, now: Date): Promise<LooseFile> {
  try {
    const named = aboutByName(path);
    const about = named ?? (await aboutByFirstRow(path));
    const profile = await profileFile(path, about, { thisYear: now.getUTCFullYear() });
    const checks = profile.checks.map((check) =>
      named || !NEED_A_FOLDER.includes(check.id) ? check : { id: check.id, ...notChecked(NO_VERSION) },
    );
    return { path, about, profile: { ...profile, checks } };
  } catch (error) {
    throw hasErrorCode(error, "ENOENT") ? refusal("NO_FILE", `There is no file ${path}.`, "Check the path.") : error;
  }
}

/** What would stop its bulk approval, and what a reviewer would only be told. */
export async function judgeLooseFile(file: LooseFile): Promise<{ problems: string[]; remarks: string[] }> {
  const { path, about, profile } = file;
  const { fit, warnings } = await measureFile(path, about);
  const problems = dataObjections(about, { ...fit, rows: profile.rows, errors: errorsOf(profile.checks) });
  return { problems: problems.map(({ message }) => message), remarks: warnings.map(({ message }) => message) };
}

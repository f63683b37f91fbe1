import { refusal } from "@/lib/base/errors";
import { counted, formatShare } from "@/lib/base/format";
import { judgeProfile } from "@/lib/features/benchmarks/stored";
import { rangeOf } from "@/lib/features/quality/changes/range";
import { describeChecks } from "@/lib/features/quality/findings";
import { loadProfile } from "@/lib/features/quality/stored-profiles";
import { waiversOf } from "@/lib/features/review/waivers";
import { requireVersion } from "@/lib/features/surveys/find-version";
import { printFigures } from "./print-figures";
import type { Session } from "./session";
import { print, printJson, printTable } from "./terminal";

export async function printProfile({ db }: Session, name: string, json: boolean): Promise<void> {
  const { survey, version } = await requireVersion(db, name);
  const profile = version.current && (await loadProfile(db, version.current));
  if (!version.current || !profile) {
    throw refusal(
      "NO_PROFILE",
      `${version.name} has no profile.`,
      version.error ?? `Run "gld-curator sync --redo profile ${version.name}".`,
    );
  }

  const { results, benchmarks } = await judgeProfile(db, survey, version.current.id, profile);
  const checks = describeChecks(results, waiversOf(survey, version, results));
  if (json) return printJson({ ...profile, checks });

  print(`${version.name}: ${counted(profile.rows, "row")}\n`);
  printFigures(profile);
  print("");
  printTable(
    ["Variable", "Type", "Missing", "Range", "Label"],
    profile.variables.map((variable) => [
      variable.name,
      variable.type,
      formatShare(variable.missingShare),
      rangeOf(variable, String) ?? "",
      variable.label ?? "",
    ]),
  );
  print("");
  printTable(
    ["Result", "Check", "Observed"],
    checks.map(({ result, title, observed }) => [result, title, observed]),
  );
  print(`\n${benchmarks.credit ?? `${benchmarks.absence} See "gld-curator benchmarks --help".`}`);
}

import { capitalized, counted, formatDay, formatNumber, formatShare } from "@/lib/base/format";
import type { Classification } from "@/lib/core/surveys/classification";
import type { Profile } from "@/lib/core/surveys/profile";
import { benchmarkChart, benchmarkColumns, benchmarkRows } from "@/lib/features/benchmarks/chart";
import type { BenchmarkVerdicts } from "@/lib/features/benchmarks/verdicts";
import { changeTitles, type Change, type Changes } from "@/lib/features/quality/changes/change";
import { rangeOf } from "@/lib/features/quality/changes/range";
import { figureColumns, figureNotes, figureTable, type FigureCell } from "@/lib/features/quality/figure-table";
import type { DescribedCheck } from "@/lib/features/quality/findings";
import { codeCharts, rateCharts } from "./charts";
import { Html, list, markup, table } from "./html";

/** The review of one data file. It holds aggregates only. */
export type Report = {
  name: string;
  madeAt: Date;
  /** Null where nothing says. */
  classification: Classification | null;
  profile: Profile;
  checks: DescribedCheck[];
  benchmarks: BenchmarkVerdicts | null;
  /** What in the data stops a bulk approval. */
  problems: string[];
  remarks: string[];
  comparison: (Changes & { against: string }) | null;
};

export const verdictOf = ({ problems }: Pick<Report, "problems">): string =>
  problems.length === 0
    ? "Nothing in the data stops its approval."
    : `${counted(problems.length, "problem stops", "problems stop")} its approval without a reason.`;

const STYLE = new Html(`
body { font: 15px/1.45 system-ui, sans-serif; color: #1b2430; max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; margin: 0; overflow-wrap: anywhere } h2 { font-size: 1.15rem; margin-top: 2.2rem }
table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; font-weight: 400; padding: .3rem .6rem .3rem 0; border-bottom: 1px solid #dde2e8 }
th[scope="row"] { min-width: 7.5rem } td { overflow-wrap: break-word } thead th, small, .note { color: #55606e; font-size: 13px } small { display: block }
.verdict { border-left: 4px solid #1f7a4d; background: #eef8f2; padding: .6rem 1rem; margin: 1.2rem 0 }
.verdict.stopped { border-color: #b3261e; background: #fdf0ef } .verdict ul { margin: .4rem 0 0 }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(27rem, 1fr)); gap: 1.4rem 3rem; margin-top: 1.4rem }
figure { margin: 0; break-inside: avoid } figcaption { font-weight: 600 } figure td { white-space: nowrap; width: 16.5rem }
.track { fill: #e8ecf1 } .bar { fill: #1f5fa8 } summary { cursor: pointer; margin: .8rem 0 .4rem }`);

const notes = (sentences: readonly string[]): Html[] => sentences.map((note) => markup`<p class="note">${note}</p>`);

const folded = (summary: string, content: Html): Html =>
  markup`<details><summary>${summary}</summary>${content}</details>`;

function checkTable(caption: string, checks: DescribedCheck[]): Html {
  const rows = checks.map(({ result, severity, title, observed, expected, waiver, rowsAffected }) => [
    result === "flagged" && severity === "error" ? markup`<b>Error</b>` : capitalized(result.replace("-", " ")),
    markup`<b>${title}.</b> ${observed}<small>Expected: ${expected}</small>${waiver && markup`<small>Waived: ${waiver.reason}</small>`}`,
    rowsAffected === null ? "" : formatNumber(rowsAffected),
  ]);
  return table(caption, ["Result", "Check", "Rows"], rows);
}

function checksSection(checks: DescribedCheck[]): Html {
  const found = checks.filter(({ result }) => result === "flagged" || result === "waived");
  const others = checks.filter((check) => !found.includes(check));
  return markup`<h2>Checks</h2>
${found.length > 0 ? checkTable("Flagged checks", found) : markup`<p>No check is flagged.</p>`}
${folded(`The other ${counted(others.length, "check")}`, checkTable("Other checks", others))}`;
}

function figuresSection(profile: Profile): Html {
  const cell = ({ text, leftOut }: FigureCell): Html =>
    markup`${text ?? "–"}${leftOut && markup`<small>${leftOut}</small>`}`;
  const rows = figureTable(profile).map(({ title, cells }) => [title, ...cells.map(cell)]);
  return markup`<h2>Figures</h2>${table("Figures", ["Figure", ...figureColumns], rows)}${notes(figureNotes(profile))}
<div class="charts">${rateCharts(profile)}</div>`;
}

function benchmarksSection({ comparisons, absence, credit }: BenchmarkVerdicts): Html {
  if (absence) return markup`<h2>Benchmarks</h2><p>${absence}</p>`;
  const rows = table("The survey against each source", benchmarkColumns, benchmarkRows(comparisons));
  return markup`<h2>Benchmarks</h2>${notes([credit ?? ""])}${new Html(benchmarkChart(comparisons))}${folded("Table", rows)}`;
}

function changeRow({ kind, subject, detail, before, after, moves = [] }: Change): (Html | string)[] {
  const moved = moves.map(({ from, to, count }) => [from, to, formatNumber(count)]);
  const fromTo =
    moved.length > 0 && folded("From and to", table(`Changes in ${subject}`, ["From", "To", "People"], moved));
  return [changeTitles[kind], markup`<b>${subject}</b> ${detail}${fromTo}`, before, after];
}

function changesSection({ against, method, changes, unchanged, undecided }: NonNullable<Report["comparison"]>): Html {
  const named = (what: string, names: string[]): Html | false =>
    names.length > 0 && folded(`${counted(names.length, "variable")} ${what}`, markup`<p>${names.join(", ")}</p>`);
  return markup`<h2>Changes from ${against}</h2>${notes([method])}
${changes.length > 0 ? table("Changes", ["Change", "In", "The other", "This file"], changes.map(changeRow)) : markup`<p>No change was found.</p>`}
${named("unchanged", unchanged)}${named("in which a change cannot be ruled out", undecided)}`;
}

function variablesSection(profile: Profile): Html {
  const rows = profile.variables.map((variable) => [
    variable.name,
    variable.label,
    variable.type,
    formatShare(variable.missingShare),
    rangeOf(variable),
  ]);
  return markup`<h2>Variables</h2>${notes(["These shares are of rows that have a value, and are not weighted."])}
<div class="charts">${codeCharts(profile)}</div>
${folded(`All ${counted(rows.length, "variable")}`, table("Variables", ["Variable", "Label", "Type", "Missing", "Range"], rows))}`;
}

/** One file that needs no script and loads nothing, so that it can be mailed and opened anywhere. */
export function renderReport(report: Report): string {
  const { name, madeAt, classification, profile, checks, problems, remarks, comparison } = report;
  const facts = [counted(profile.rows, "row"), classification, `Checked by GLD Curator on ${formatDay(madeAt)}`];
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Review of ${name}</title><style>${STYLE}</style></head>
<body><main><h1>Review of ${name}</h1>${notes([facts.filter(Boolean).join(" · ")])}
<div class="verdict${problems.length > 0 && " stopped"}"><b>${verdictOf(report)}</b>${problems.length > 0 && list(problems)}</div>
${remarks.length > 0 && list(remarks)}
${checksSection(checks)}
${comparison && changesSection(comparison)}
${figuresSection(profile)}
${report.benchmarks && benchmarksSection(report.benchmarks)}
${variablesSection(profile)}
</main></body></html>
`.text;
}

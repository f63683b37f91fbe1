import { without, withoutBlanks } from "@/tests/stand-ins/microdata/values";
import { dataFileRow } from "./dictionary";
import type { Project } from "./state";

const asNumber = (value) => (/^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value);
const withNumbers = (stats) => stats.map((stat) => ({ ...stat, value: asNumber(stat.value) }));

/** Whole numbers that are not in var_catgry_labels go out as numbers, which NADA's JSON route refuses. */
function categoriesOf({ var_catgry: counted = [], var_catgry_labels: labelled = [], var_intrvl, var_sumstat = [] }) {
  const isSame = (one) => (other) => String(one.value) === String(other.value);
  const categories = [
    ...labelled.map((one) => ({ value: String(one.value), labl: one.labl, stats: counted.find(isSame(one))?.stats })),
    ...counted
      .filter((one) => !labelled.some(isSame(one)))
      .map(({ value, labl, stats }) => ({
        value: /^(0|-?[1-9]\d*)$/.test(value) ? Number(value) : value,
        labl,
        stats,
      })),
  ];
  const missing = Number(var_sumstat.find(({ type }) => type === "invd")?.value);
  if (var_intrvl !== "discrete" || !(missing > 0)) return categories;
  return [...categories, { value: "Sysmiss", stats: [{ type: "freq", value: missing }], is_missing: "1" }];
}

function exportVariable(variable) {
  // Turning every statistic off is the same as choosing none: they all go out.
  const chosen = Object.entries(variable.sum_stats_options ?? {}).flatMap(([type, isOn]) => (isOn ? type : []));
  const shown = (stats = []) => withNumbers(stats.filter(({ type }) => chosen.length === 0 || chosen.includes(type)));
  return withoutBlanks({
    ...without(variable, "uid sid sum_stats_options var_catgry_labels"),
    var_sumstat: shown(variable.var_sumstat),
    var_catgry: categoriesOf(variable).map((category) => ({ ...category, stats: shown(category.stats) })),
  });
}

/** The document that the Editor sends to NADA. It describes the data, and holds none of it. */
export const exportProject = (project: Project) => ({
  ...withoutBlanks(project.metadata),
  data_files: project.dataFiles.map((file) => without(dataFileRow(project, file), "id sid")),
  variables: project.variables.map(exportVariable),
});

import { withoutBlanks } from "./values";

// The parts of the sites' schemas that a GLD record can reach. A key that ends in "!" is required,
// a one-item array is a list, a string names the allowed types, and null takes anything.
type Shape = null | string | [Shape] | { [key: string]: Shape };

const all = (shape: Shape) => (names: string) => Object.fromEntries(names.split(" ").map((name) => [name, shape]));
const texts = all("string");
const anything = all(null);

const producers: Shape = [texts("name abbr affiliation role")];
const contact: Shape = [texts("name affiliation email uri")];
const version_statement = texts("version version_date version_resp version_notes");

const studyShape = {
  doc_desc: { ...texts("title idno prod_date checksum"), producers, version_statement },
  study_desc: {
    "title_statement!": { ...texts("idno! title! sub_title alternate_title translated_title"), identifiers: null },
    authoring_entity: [texts("name! affiliation")],
    production_statement: {
      ...texts("copyright prod_date prod_place"),
      producers,
      funding_agencies: [texts("name! abbr grant role")],
    },
    distribution_statement: {
      ...texts("deposit_date distribution_date"),
      distributors: null,
      contact,
      depositor: [texts("name abbr affiliation uri")],
    },
    series_statement: texts("series_name series_info"),
    version_statement,
    ...texts("bib_citation bib_citation_format study_notes"),
    ...anything("oth_id holdings study_authorization study_development"),
    study_info: {
      ...texts("study_budget abstract geog_coverage geog_coverage_notes geog_unit analysis_unit universe"),
      ...texts("data_kind notes"),
      ...anything("keywords topics time_periods bbox bound_poly quality_statement ex_post_evaluation"),
      coll_dates: [texts("start! end cycle")],
      nation: [texts("name abbreviation")],
    },
    method: {
      method_notes: "string",
      ...anything("analysis_info study_class data_processing coding_instructions"),
      data_collection: {
        ...anything("time_method data_collectors collector_training frequency sampling_procedure sample_frame"),
        ...anything("sampling_deviation coll_mode research_instrument instru_development instru_development_type"),
        ...anything("sources coll_situation act_min control_operations weight cleaning_operations"),
      },
    },
    data_access: {
      ...anything("dataset_availability notes"),
      dataset_use: {
        ...texts("restrictions cit_req deposit_req conditions disclaimer"),
        conf_dec: [texts("txt required form_url form_id")],
        spec_perm: null,
        contact,
      },
    },
  },
  tags: [texts("tag tag_group")],
  ...anything("data_files variables variable_groups datacite provenance additional"),
} satisfies Shape;

const variableShape: Shape = {
  ...texts("vid! file_id! name! labl! var_intrvl var_dcml var_txt var_notes"),
  var_sumstat: [{ type: "string", value: "number integer string" }],
  var_catgry: [{ value: "string", stats: [{ type: "string", value: "integer string" }] }],
  var_format: texts("type name note"),
};

type Path = (string | number)[];
export type Violation = { path: Path; message: string; constraint: string; property?: string };

export function typeOf(value: unknown) {
  if (value === null) return "NULL";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

const shapeAt = (shape: object, key: string): Shape | undefined => (key in shape ? shape[key] : shape[`${key}!`]);

function* walk(value, shape: Shape, path: Path): Generator<Violation | { path: Path; stray: unknown }> {
  if (shape === null) return;
  const wanted = typeof shape === "string" ? shape : typeOf(shape);
  const found = typeOf(value);
  if (!wanted.split(" ").includes(found)) {
    const article = /^[aeiou]/.test(wanted) ? "an" : "a";
    const message = `${found[0].toUpperCase()}${found.slice(1)} value found, but ${article} ${wanted} is required`;
    return yield { path, message, constraint: "type" };
  }
  if (typeof shape === "string") return;
  if (Array.isArray(shape)) {
    for (const [index, item] of value.entries()) yield* walk(item, shape[0], [...path, index]);
    return;
  }

  for (const property of Object.keys(shape).flatMap((key) => (key.endsWith("!") ? key.slice(0, -1) : []))) {
    const message = `The property ${property} is required`;
    if (!(property in value)) yield { path: [...path, property], message, constraint: "required", property };
  }
  for (const [key, inner] of Object.entries(value)) {
    const innerShape = shapeAt(shape, key);
    if (innerShape === undefined) yield { path: [...path, key], stray: inner };
    else yield* walk(inner, innerShape, [...path, key]);
  }
}

export const strayKeys = (study: object) => [...walk(study, studyShape, [])].filter((found) => "stray" in found);

/** A stray key is refused only directly under doc_desc and study_desc. */
export const studyViolations = (study: object): Violation[] =>
  [...walk(study, studyShape, [])].flatMap((found) => {
    if (!("stray" in found)) return [found];
    if (found.path.length !== 2) return [];
    const [section, property] = found.path.map(String);
    const message = `The property ${property} is not defined and the definition does not allow additional properties`;
    return [{ path: [section], message, constraint: "additionalProp", property }];
  });

export const variableViolations = (variable: object) =>
  [...walk(variable, variableShape, [])].filter((found) => "constraint" in found);

export const pointerTo = (path: Path) => path.map((step) => `/${step}`).join("");

export const describeViolation = ({ path, message, constraint }: Violation) => ({
  property: path.map((step, i) => (typeof step === "number" ? `[${step}]` : `${i > 0 ? "." : ""}${step}`)).join(""),
  pointer: pointerTo(path),
  message,
  constraint,
  context: 1,
});

function knownPart(value, shape: Shape) {
  if (shape === null || typeof shape === "string") return value;
  if (Array.isArray(shape)) {
    const cells = Object.keys(shape[0]!).flatMap((key) => (key === "grant" ? [] : key.replace("!", "")));
    return [value].flat().map((row) => Object.fromEntries(cells.map((key) => [key, row[key] ?? ""])));
  }
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => shapeAt(shape, key) !== undefined)
      .map(([key, inner]) => [key, knownPart(inner, shapeAt(shape, key)!)])
      .filter(([, inner]) => withoutBlanks(inner) !== undefined),
  );
}

/** What is left of a description that travels as DDI: no tags, no stray keys, and blanks in the cells of its lists. */
export const throughDdi = ({ doc_desc = {}, study_desc = {} }) => knownPart({ doc_desc, study_desc }, studyShape);

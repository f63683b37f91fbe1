import { extname } from "node:path";
import type { Study, StudyFile } from "@/lib/adapters/catalog/catalog";
import { refusal } from "@/lib/base/errors";
import { formatBytes, listed } from "@/lib/base/format";
import type { DataDictionary } from "@/lib/core/catalog-record/data-dictionary";
import type { EditorSettings } from "@/lib/core/settings/editor";
import type { Api } from "./api";
import type { Nada } from "./nada";
import { readRecord } from "./record";
import { uploadLimits } from "./uploads";

/** NADA's own list, less the pictures, which could not be overwritten with a placeholder. */
export const FILE_TYPES = [
  "csv",
  "do",
  "doc",
  "docx",
  "dta",
  "pdf",
  "ppt",
  "r",
  "rar",
  "sav",
  "txt",
  "xls",
  "xlsx",
  "zip",
];
export const GATED_TYPE = "dat/micro";
/** Anyone can download the other types, and NADA takes a type that it does not know for one of them. */
const RESOURCE_TYPES = [
  GATED_TYPE,
  "prg",
  "tbl",
  "doc/adm",
  "doc/anl",
  "doc/oth",
  "doc/qst",
  "doc/ref",
  "doc/rep",
  "doc/tec",
];
/** A draft's files can be downloaded too, so it has this policy whatever the live study's will be. */
export const STRICT_POLICY = "licensed";
const UNGATED_POLICIES = ["open", "direct"];
const LONGEST_TEXT = 255;

export const extensionOf = (fileName: string): string => extname(fileName).slice(1).toLowerCase();

/** An idno goes into addresses, and the Editor reads a number as a project's id. */
export function assertIdno(idno: string): void {
  if (/^\w[\w.-]{0,199}$/.test(idno) && Number.isNaN(Number(idno))) return;
  const message = `"${idno}" cannot be an idno. An idno has at most 200 letters, digits, hyphens, underscores and dots, and is not a number.`;
  throw refusal("STUDY_NOT_ACCEPTABLE", message, "Change it in the settings of the catalog record.");
}

export async function assertAcceptable(study: Study, editor: Api, nada: Nada, settings: EditorSettings): Promise<void> {
  assertIdno(study.idno);
  await assertCollection(nada, settings.nadaCollection);
  const { fileBytes } = await uploadLimits(editor);
  const faults = [
    ...policyFaults(study, await nada.policies()),
    ...recordFaults(study),
    ...study.files.flatMap((file) => [...fileFaults(file, fileBytes)]),
    ...repeated(study.files.map(({ fileName }) => fileName)).map((name) => `Two files are called ${name}.`),
  ];
  if (faults.length === 0) return;
  throw refusal("STUDY_NOT_ACCEPTABLE", faults.join(" "), "Correct that, and prepare the draft again.");
}

/** NADA would accept any name, and file the study under a collection that does not exist. */
export async function assertCollection(nada: Nada, name: string): Promise<void> {
  const spelling = await nada.collection(name);
  if (spelling === name) return;
  const [message, nextStep] = spelling
    ? [`NADA spells the collection ${spelling}, not ${name}.`, "Correct GLD_NADA_COLLECTION."]
    : [
        `NADA has no collection ${name}.`,
        "Ask NADA's administrator to create it, or name another in GLD_NADA_COLLECTION.",
      ];
  throw refusal("CATALOG_NO_COLLECTION", message, nextStep);
}

function* policyFaults({ accessPolicy, classification }: Study, known: string[]): Generator<string> {
  for (const policy of new Set([accessPolicy, STRICT_POLICY])) {
    if (!known.includes(policy)) yield `NADA has no access policy "${policy}", only ${listed(known)}.`;
  }
  if (UNGATED_POLICIES.includes(accessPolicy)) yield `Under "${accessPolicy}" anyone could download the data.`;
  else if (classification !== "Official Use" && accessPolicy !== STRICT_POLICY) {
    yield `A Confidential study must be "${STRICT_POLICY}".`;
  }
}

function* recordFaults(study: Study): Generator<string> {
  const { idno, study_desc } = readRecord(study);
  if (idno !== study.idno || study_desc.title_statement.idno !== study.idno) yield "The record has another idno.";

  const { name, variables } = study.dictionary;
  if (!/^[\w ().-]{1,196}$/.test(name)) yield `The Editor refuses "${name}" as the name of a data file.`;
  for (const { name, label } of variables) if (label.trim() === "") yield `The variable ${name} has no label.`;
  for (const name of repeated(variables.map(({ name }) => name))) yield `Two variables are called ${name}.`;
  if (study.classification !== "Official Use" && hasFigures(study.dictionary)) {
    yield "A Confidential study must show no frequencies or statistics.";
  }
}

const hasFigures = ({ variables }: DataDictionary): boolean =>
  variables.some(({ statistics, categories }) => statistics !== null || categories.some(({ count }) => count !== null));

function* fileFaults({ fileName, type, title, author, size }: StudyFile, largest: number): Generator<string> {
  if (!FILE_TYPES.includes(extensionOf(fileName)))
    yield `NADA does not accept the file type of ${fileName}, unless it is zipped.`;
  else if (!/^[a-z\d-]+(_[a-z\d-]+)*\.[a-z]+$/i.test(fileName) || fileName.length > LONGEST_TEXT) {
    yield `The Editor would rename ${fileName}. It keeps letters, digits, hyphens and single underscores between them.`;
  }
  if (!RESOURCE_TYPES.includes(type)) yield `NADA does not know the type "${type}" of ${fileName}.`;
  if (title.trim() === "") yield `${fileName} has no title.`;
  if (Math.max(title.length, author.length) > LONGEST_TEXT) {
    yield `The title or the author of ${fileName} is over ${LONGEST_TEXT} characters.`;
  }
  if (size === 0) yield `${fileName} is empty.`;
  if (size > largest) yield `${fileName} is ${formatBytes(size)}, over the Editor's limit of ${formatBytes(largest)}.`;
}

/** Both servers compare names ignoring case. */
function repeated(names: string[]): string[] {
  const seen = new Set<string>();
  return names.filter((name) => seen.size === seen.add(name.toLowerCase()).size);
}

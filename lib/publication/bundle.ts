import type { Tx } from "@/lib/db/client";
import { storedClassification, storedFiles, type FinishedFile } from "@/lib/db/stored";
import { refusal, type CuratorError } from "@/lib/errors/curator-error";
import type { Publication } from "@/lib/generated/prisma/client";
import type { Library } from "@/lib/library/library";
import { isReadme, looksLikeMicrodata } from "@/lib/names/file-kinds";
import { planResources } from "@/lib/record/resources";
import { buildSurveyRecord, idnoOf } from "@/lib/record/survey-record";
import { digestOf } from "@/lib/text/digest";
import { finishFile } from "./finish-files";

/** Visitors must apply for the data, whichever its classification. */
const ACCESS_POLICY = "licensed";

/** Everything that goes to the catalog for one version. */
export type Bundle = {
  idno: string;
  record: string;
  classification: string;
  accessPolicy: string;
  files: FinishedFile[];
  leftOut: { path: string; reason: string }[];
  /** What a signer signs. */
  digest: string;
  /** The state of the folder that it was made from. */
  filesToken: string;
};

export type BundleOptions = {
  /** Where to keep the finished files, if they are to be sent. */
  folder: string | null;
  onFile(done: number, total: number): void;
};

/** Drafting and sending both make the bundle here, so equal digests mean equal bytes. */
export async function makeBundle(
  db: Tx,
  library: Library,
  publication: Publication,
  options: BundleOptions,
): Promise<Bundle> {
  const { version, ...revision } = await db.revision.findUniqueOrThrow({
    where: { id: publication.revisionId },
    select: { sha256: true, householdLevel: true, version: { include: { survey: true } } },
  });
  const { name, survey, dataPath } = version;
  if (version.missingSince || !dataPath)
    throw blocked(`The data file of ${name} is not in the library.`, "Put it back and run the daily job.");

  const classification = storedClassification.parse(publication.classification);
  const listed = new Map(storedFiles.parse(version.files).map((file) => [file.path, file]));
  const { resources, leftOut } = planResources({
    name,
    folder: version.path,
    country: survey.country,
    dataPath,
    programPath: version.programPath,
    paths: [...listed.keys()],
    classification,
    isReadme,
    looksLikeMicrodata,
  });

  const files: FinishedFile[] = [];
  for (const resource of resources) {
    options.onFile(files.length, resources.length);
    const members = resource.members.flatMap(({ path, nameInZip }) => {
      const file = listed.get(path);
      return file ? [{ file, nameInZip }] : [];
    });
    files.push(await finishFile(library, { ...resource, members }, options.folder));
  }
  options.onFile(files.length, resources.length);

  if (files.find((file) => file.sources.includes(dataPath))?.sha256 !== revision.sha256) {
    throw blocked(
      `The data file of ${name} in the library is not the one that was approved.`,
      "Restore it, or run the daily job and approve the new one.",
    );
  }

  const facts = {
    ...survey,
    name,
    survey: survey.name,
    master: version.master,
    adaptation: version.adaptation,
    householdLevel: revision.householdLevel,
    changeNote: version.changeNote,
    classification,
    date: publication.recordDate,
  };
  const record = `${JSON.stringify(buildSurveyRecord(facts), null, 2)}\n`;
  const signed = { idno: idnoOf(name), record, classification, accessPolicy: ACCESS_POLICY, files };
  return { ...signed, leftOut, digest: digestOf([publication.destination, signed]), filesToken: version.filesToken };
}

export const DRAFT_BLOCKED = "DRAFT_BLOCKED";

const blocked = (message: string, nextStep: string): CuratorError => refusal(DRAFT_BLOCKED, message, nextStep);

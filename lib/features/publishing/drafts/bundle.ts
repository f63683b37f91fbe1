import type { Library } from "@/lib/adapters/library/library";
import { refusal } from "@/lib/base/errors";
import { dictionaryText } from "@/lib/core/catalog-record/data-dictionary";
import type { FinishedFile } from "@/lib/core/db/stored";
import type { LibraryFile } from "@/lib/core/library-file";
import type { Profile } from "@/lib/core/surveys/profile";
import { describeVariable } from "@/lib/features/publishing/catalog-record/describe-variable";
import { signedDigest, type Contents } from "@/lib/features/publishing/publication";
import { finishFile } from "./finish-files";
import { isDocument } from "./is-document";
import type { Plan } from "./plan-draft";

export const DRAFT_BLOCKED = "DRAFT_BLOCKED";

/** Everything that goes to the catalog for one version. */
export type Bundle = Contents &
  Pick<Plan, "leftOut" | "supersedes"> & {
    /** What a signer signs. */
    digest: string;
    planDigest: string;
    /** The state of the folder that it was made from. */
    filesToken: string;
  };

type Options = {
  destination: string;
  /** Where to keep the finished files, if they are to be sent. */
  folder: string | null;
  onFile(done: number, total: number): void;
};

/** Drafting and publishing both make the bundle here, so equal digests mean equal bytes. */
export async function makeBundle(
  library: Library,
  plan: Plan,
  profile: Profile | null,
  { destination, folder, onFile }: Options,
): Promise<Bundle> {
  const { idno, record, classification, accessPolicy, leftOut, supersedes } = plan;
  const { name, dataPath, sha256, filesToken } = plan.source;
  if (!dataPath)
    throw refusal(
      DRAFT_BLOCKED,
      `The data file of ${name} is not in the library.`,
      "Put it back and run the daily job.",
    );
  if (!profile) {
    const message = `${name} has no profile, so its data dictionary cannot be made.`;
    throw refusal(DRAFT_BLOCKED, message, "Redo its profile from the version's page.");
  }

  const notDocuments: LibraryFile[] = [];
  for (const file of plan.documents) if (!(await isDocument(library, file))) notDocuments.push(file);
  const planned = plan.filesGating(notDocuments);

  const files: FinishedFile[] = [];
  onFile(0, planned.length);
  for (const file of planned) onFile(files.push(await finishFile(library, file, folder)), planned.length);

  if (files.find((file) => file.sources.includes(dataPath))?.sha256 !== sha256) {
    const message = `The data file of ${name} in the library is not the one that was approved.`;
    throw refusal(DRAFT_BLOCKED, message, "Restore it, or run the daily job and approve the new one.");
  }
  const variables = profile.variables.map((variable) => describeVariable(variable, profile.rows));
  const dictionary = dictionaryText({ name, rows: profile.rows, variables }, classification);
  const contents = { idno, record, dictionary, classification, accessPolicy, files };
  const digest = signedDigest(destination, contents, plan.withdrawing);
  return { ...contents, leftOut, supersedes, filesToken, digest, planDigest: plan.digest };
}

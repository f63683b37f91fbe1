import type { FinishedFile } from "@/lib/db/stored";
import { refusal } from "@/lib/errors/curator-error";
import type { Library } from "@/lib/library/library";
import { digestOf } from "@/lib/text/digest";
import { finishFile } from "./finish-files";
import type { Plan } from "./plan";

export const DRAFT_BLOCKED = "DRAFT_BLOCKED";

/** Everything that goes to the catalog for one version. */
export type Bundle = Pick<Plan, "idno" | "record" | "classification" | "accessPolicy" | "leftOut"> & {
  files: FinishedFile[];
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

/** Drafting and sending both make the bundle here, so equal digests mean equal bytes. */
export async function makeBundle(
  library: Library,
  plan: Plan,
  { destination, folder, onFile }: Options,
): Promise<Bundle> {
  const { idno, record, classification, accessPolicy, leftOut } = plan;
  const { name, dataPath, sha256, filesToken } = plan.source;
  if (!dataPath)
    throw refusal(
      DRAFT_BLOCKED,
      `The data file of ${name} is not in the library.`,
      "Put it back and run the daily job.",
    );

  const files: FinishedFile[] = [];
  onFile(0, plan.files.length);
  for (const planned of plan.files) onFile(files.push(await finishFile(library, planned, folder)), plan.files.length);

  if (files.find((file) => file.sources.includes(dataPath))?.sha256 !== sha256) {
    const message = `The data file of ${name} in the library is not the one that was approved.`;
    throw refusal(DRAFT_BLOCKED, message, "Restore it, or run the daily job and approve the new one.");
  }
  const signed = { idno, record, classification, accessPolicy, files };
  return { ...signed, leftOut, filesToken, digest: digestOf([destination, signed]), planDigest: plan.digest };
}

import { setFlagsFromString } from "node:v8";
import { convertRevision } from "@/lib/adapters/lake/stack/convert-revision";
import { explain } from "@/lib/base/errors";
import { serveTasks } from "@/lib/base/serve-tasks";
import type { About } from "@/lib/core/surveys/profile";
import { revisionIdOf } from "@/lib/core/surveys/revision-identity";
import type { NewFile, ReadFile } from "@/lib/features/job";
import { profileFile, startProfile } from "@/lib/features/quality/profile/profile-file";
import { StataFile } from "@/lib/formats/stata/stata-file";

// The hot loops are WebAssembly. Node 20 would optimize the code around them at once, which costs more than it saves
// on one file. This makes the whole process wait nine times as long. Later versions have a cheaper compiler.
if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=600000");

const today = (): { thisYear: number } => ({ thisYear: new Date().getUTCFullYear() });

/** One pass feeds the hash, the survey table, the stack's file and the profile. */
const readNew = ({ localPath, versionName, about, ...target }: NewFile): Promise<ReadFile> =>
  StataFile.read(localPath, about.fileName, async (file) => {
    // A profile that fails must not keep the file out of its table.
    let failure: string | undefined;
    function unlessFailed<Result>(step: () => Result): Result | undefined {
      try {
        return failure === undefined ? step() : undefined;
      } catch (error) {
        failure = explain(error);
      }
    }
    const profiling = unlessFailed(() => startProfile(file, about, today()));
    const sha256 = file.startHash();
    const labelOf = (): string => revisionIdOf(versionName, sha256(), 0);
    const converted = await convertRevision(file, { ...target, labelOf }, (group) =>
      unlessFailed(() => profiling?.add(group)),
    );
    const profile = unlessFailed(() => profiling?.finish());
    return { sha256: sha256(), converted, profile: profile ?? { failure: failure! } };
  });

const tasks = {
  readNew,
  profile: ({ localPath, about }: { localPath: string; about: About }) => profileFile(localPath, about, today()),
};
export type Tasks = typeof tasks;

export default serveTasks(tasks);

import type { About } from "@/lib/checks/survey";
import { CuratorError, type Explanation } from "@/lib/errors/curator-error";
import type { Profile } from "@/lib/findings/profile";
import { profileFile } from "./profile-file";

export type Request = { localPath: string; about: About };
export type Reply = { profile: Profile } | (Explanation & { code: string });

/** The entry of a worker thread. A refusal goes back as data, because a thrown error loses its class on the way. */
export default function answer({ localPath, about }: Request): Promise<Reply> {
  return profileFile(localPath, about, { thisYear: new Date().getUTCFullYear() }).then(
    (profile) => ({ profile }),
    (error: unknown) => {
      if (error instanceof CuratorError) return { ...error, message: error.message };
      throw error;
    },
  );
}

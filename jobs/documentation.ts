import { fetchDocumentationListing } from "@/lib/adapters/github/documentation-listing";
import { counted } from "@/lib/base/format";
import { readSetting, writeSetting } from "@/lib/core/db/settings";
import type { JobDefinition } from "@/lib/features/job";
import { changingRecords } from "@/lib/features/metadata/changing-records";

/** Lists GitHub's documentation folders in one call. If that fails, the last good listing stays. */
export const documentationJob: JobDefinition<"github"> = {
  async run(job) {
    if (!(await readSetting(job.db, "documentation-links")).enabled)
      return { text: "Documentation links are off.", failures: 0 };

    job.step("List the folders on GitHub");
    const last = await readSetting(job.db, "documentation-listing");
    const reply = await fetchDocumentationListing({ apiUrl: job.githubApi, etag: last?.etag });
    const { folders = [], etag = null } = (reply.changed ? reply : last) ?? {};

    const { records } = await job.change((change) =>
      changingRecords(change, "Its documentation link changed.", async () => {
        await writeSetting(change.tx, "documentation-listing", { folders, etag, checkedAt: change.now.toISOString() });
        if (reply.changed)
          change.audit({
            type: "setting.changed",
            subject: "github",
            summary: `listed ${counted(folders.length, "documentation folder")}`,
          });
      }),
    );
    return {
      text: `${counted(folders.length, "folder")} listed. The link changed in ${counted(records.length, "record")}.`,
      failures: 0,
    };
  },
};

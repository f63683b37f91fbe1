import { postCard } from "@/lib/adapters/teams/post-card";
import { refusal } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { readSetting, writeSetting } from "@/lib/core/db/settings";
import { cardOf, listNotices } from "@/lib/features/inbox/notices";
import type { JobDefinition } from "@/lib/features/job";

/** Posts, as one message, whatever in the inbox has not been posted to Teams. */
export const notifyJob: JobDefinition<"teams"> = {
  async run(job) {
    const { db, settings, catalog } = job;
    if (!settings.teamsWebhook)
      throw refusal("NO_WEBHOOK", `Nothing was sent: ${job.worker} has no webhook.`, "Set GLD_TEAMS_WEBHOOK there.");
    const posted = new Set(await readSetting(db, "told-items"));
    const news = (await listNotices(db, catalog.destination.id)).filter(({ id }) => !posted.has(id));
    if (news.length === 0) return { text: "Nothing is new.", failures: 0 };

    job.step("Post to Teams");
    const signIn = settings.entra ?? (await readSetting(db, "entra"));
    await job.assertLease();
    await postCard(settings.teamsWebhook, cardOf(news, signIn?.publicUrl ?? null));
    // Only now, since a notice posted twice after a crash is better than one lost.
    await job.change(async ({ tx }) =>
      writeSetting(tx, "told-items", [...(await readSetting(tx, "told-items")), ...news.map(({ id }) => id)]),
    );
    return { text: `Sent ${counted(news.length, "item")} to the Teams workflow.`, failures: 0 };
  },
};

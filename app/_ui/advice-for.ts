import { z } from "zod";

const logged = z.object({ digest: z.string() });

/** What to do about a page that failed. Next.js names an error of the server's by a digest, which its log has too. */
export function adviceFor(error: unknown): string {
  const digest = logged.safeParse(error).data?.digest;
  return `Nothing was changed. Reload the page.${digest ? ` If it happens again, look for ${digest} in the server's log.` : ""}`;
}

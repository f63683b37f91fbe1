import { z } from "zod";

const csrf = z.object({ csrfToken: z.string() });
const outcome = z.object({ url: z.url() });

/**
 * Takes one step of signing in or out, and gives the address that follows it. Null when the server did not take the step.
 * next-auth's own client hides a request that failed: it leaves the page, or goes on and reports success.
 */
export async function postToAuth(step: string, fields: Record<string, string> = {}): Promise<URL | null> {
  try {
    const { csrfToken } = csrf.parse(await (await fetch("/api/auth/csrf")).json());
    const body = new URLSearchParams({ ...fields, csrfToken, json: "true" });
    const response = await fetch(`/api/auth/${step}`, { method: "POST", body });
    const next = new URL(outcome.parse(await response.json()).url);
    return next.searchParams.has("csrf") ? null : next;
  } catch {
    return null;
  }
}

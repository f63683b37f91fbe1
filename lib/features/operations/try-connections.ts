import { appToken } from "@/lib/adapters/entra/app-token";
import { fetchDocumentationListing } from "@/lib/adapters/github/documentation-listing";
import { postCard } from "@/lib/adapters/teams/post-card";
import { explain } from "@/lib/base/errors";
import { formatTime } from "@/lib/base/format";
import { findingOf, type Finding } from "@/lib/base/probe-result";
import { redact } from "@/lib/base/redact";
import type { Check, Connection } from "@/lib/core/connection-check";
import type { Db } from "@/lib/core/db/client";
import { readSetting } from "@/lib/core/db/settings";
import { NOTIFY } from "@/lib/core/runs/queue";
import { signInRegistration } from "@/lib/core/settings/service-principal";
import type { Settings } from "@/lib/core/settings/settings";

type Port = { probe(): Promise<Finding[]> };

/** `doctor` goes on without whatever it could not open, and gives null for it. */
export type Parts = {
  settings: Settings;
  db: Db | null;
  library: Port | null;
  lake: Port | null;
  catalog: Port | null;
};

type Options = { postToTeams: boolean; except?: readonly Connection[] };
type Line = Omit<Check, "connection">;

const line = (title: string, result: Check["result"], detail: string): Line => ({ title, result, detail });

const lineOf = ({ check, ok, detail }: Finding): Line =>
  line(check, ok === "not checked" ? ok : ok ? "passed" : "failed", detail);

const attempt = async (title: string, work: () => Promise<string>): Promise<Line> =>
  lineOf(await findingOf(title, work));

/** Tries everything beyond the database and the workers, all at once. One that fails stops no other. */
export async function tryConnections(parts: Parts, { postToTeams, except = [] }: Options): Promise<Check[]> {
  const trials: [Connection, () => Promise<Line[]>][] = [
    ["Library", () => tryPort(parts.library)],
    ["Lake", () => tryPort(parts.lake)],
    ["Catalog", () => tryPort(parts.catalog)],
    ["Sign-in", () => trySignIn(parts)],
    ["Teams", async () => [await tryTeams(parts, postToTeams)]],
    ["GitHub", async () => [await tryGitHub(parts)]],
  ];
  const checks = trials
    .filter(([connection]) => !except.includes(connection))
    .map(async ([connection, trial]) => {
      const lines = await trial().catch((error: unknown) => [line("Try the connection", "failed", explain(error))]);
      return lines.map((one) => ({
        ...one,
        connection,
        detail: one.result === "failed" ? redact(one.detail) : one.detail,
      }));
    });
  return (await Promise.all(checks)).flat();
}

async function tryPort(port: Port | null): Promise<Line[]> {
  if (!port) return [line("Try the connection", "not checked", "It needs the data folder, which was not opened.")];
  return (await port.probe()).map(lineOf);
}

async function trySignIn({ settings: { entra, servicePrincipal }, db }: Parts): Promise<Line[]> {
  const title = "Get a token from Entra ID";
  if (!entra || !servicePrincipal) {
    return entra || (db && (await readSetting(db, "entra")))
      ? [line(title, "not checked", "People sign in with Entra ID, but this process lacks some AZURE_ settings.")]
      : [line(title, "not used", "People sign in with printed links, since AZURE_AD_TENANT_ID is not set.")];
  }
  const { graphHost } = servicePrincipal;
  const registration = { ...servicePrincipal, ...signInRegistration(entra) };
  const redirect = `${entra.publicUrl}/api/auth/callback/azure-ad`;
  return [
    await attempt(title, async () => {
      // Entra gives one to a registration that has no permissions at all.
      await appToken(registration, `${graphHost}/.default`)();
      return "The tenant, the application and its secret are accepted.";
    }),
    line(
      "Sign a person in",
      "not checked",
      `Only a person can try this. It needs an app role, and the redirect URI ${redirect}`,
    ),
  ];
}

/** A webhook can be tried only by posting to the channel. */
async function tryTeams({ settings: { teamsWebhook }, db }: Parts, mayPost: boolean): Promise<Line> {
  const title = "Post to the channel";
  if (!teamsWebhook) return line(title, mayPost ? "failed" : "not used", "GLD_TEAMS_WEBHOOK is not set.");
  if (!new URL(teamsWebhook).searchParams.get("sig"))
    return line(title, "failed", "GLD_TEAMS_WEBHOOK has no sig. Copy the whole address, and quote it in a shell.");
  if (mayPost) {
    return attempt(title, async () => {
      await postCard(teamsWebhook, { title: "GLD Curator: this is a test message.", sections: [], inboxUrl: null });
      return "The webhook accepted a test message. Look for it in the channel, since a workflow can still fail afterwards.";
    });
  }
  const last = await db?.run.findFirst({ where: { ...NOTIFY, finishedAt: { not: null } }, orderBy: { id: "desc" } });
  return last?.status === "FAILED" && last.finishedAt
    ? line(title, "failed", `The last notice failed, at ${formatTime(last.finishedAt)}. ${last.outcome}`)
    : line(title, "not checked", "Ask for a test message on the Status page, or with doctor --post-to-teams.");
}

async function tryGitHub({ settings, db }: Parts): Promise<Line> {
  const title = "List the documentation folders";
  if (!db) return line(title, "not checked", "Only the database can say whether documentation links are on.");
  if (!(await readSetting(db, "documentation-links")).enabled)
    return line(title, "not used", "Documentation links are off.");
  const last = await readSetting(db, "documentation-listing");
  return attempt(title, async () => {
    await fetchDocumentationListing({ apiUrl: settings.githubApi, etag: last?.etag });
    return "GitHub answers for worldbank/gld.";
  });
}

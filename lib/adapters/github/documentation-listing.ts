import { z } from "zod";
import { CuratorError } from "@/lib/base/errors";
import { formatTime } from "@/lib/base/format";
import { replyText } from "@/lib/base/read-reply";

const TREE = "repos/worldbank/gld/git/trees/main?recursive=1";
const DOCUMENTATION = /^Support\/B - Country Survey Details\/([A-Z]{3}(?:\/[^/]+)?)$/;
const DEADLINE_MS = 30_000;

const treeReply = z.object({ tree: z.array(z.object({ path: z.string(), type: z.string() })), truncated: z.boolean() });

type Options = { apiUrl?: string; etag?: string | null; deadlineMs?: number };
/** Folders are those of countries and their surveys, sorted: "IDN", "IDN/SAKERNAS". */
type Listing = { changed: false } | { changed: true; etag: string | null; folders: string[] };

/** One anonymous call, of the 60 an hour that GitHub allows. Anything short of a whole listing throws. */
export async function fetchDocumentationListing(options: Options = {}): Promise<Listing> {
  const { apiUrl = "https://api.github.com", etag, deadlineMs = DEADLINE_MS } = options;
  const signal = AbortSignal.timeout(deadlineMs);
  const headers = {
    Accept: "application/vnd.github+json",
    "User-Agent": "gld-curator",
    ...(etag ? { "If-None-Match": etag } : {}),
  };
  try {
    const response = await fetch(`${apiUrl.replace(/\/$/, "")}/${TREE}`, { headers, signal });
    if (etag && response.status === 304) return { changed: false };
    if (response.status !== 200) {
      await response.body?.cancel();
      throw refusedBy(response);
    }
    return { changed: true, etag: response.headers.get("etag"), folders: foldersIn(await replyText(response)) };
  } catch (cause) {
    if (cause instanceof CuratorError) throw cause;
    throw new CuratorError("GITHUB_UNREACHABLE", {
      message: signal.aborted
        ? `GitHub did not answer within ${deadlineMs / 1000} seconds.`
        : "GitHub could not be reached, or its reply was interrupted.",
      nextStep: "Try again later. If it keeps failing, check that this server may call GitHub.",
      transient: true,
      cause,
    });
  }
}

function foldersIn(body: string): string[] {
  const { tree, truncated } = parseReply(body);
  if (truncated) throw unusable("GitHub gave an incomplete listing of worldbank/gld.");
  const folders = tree.flatMap(({ path, type }) => (type === "tree" ? (DOCUMENTATION.exec(path)?.[1] ?? []) : []));
  if (folders.length === 0)
    throw unusable('worldbank/gld lists no country under "Support/B - Country Survey Details".');
  return folders.sort();
}

function parseReply(body: string): z.infer<typeof treeReply> {
  try {
    return treeReply.parse(JSON.parse(body));
  } catch (cause) {
    throw unusable("The reply is not a GitHub listing. A proxy may have answered in GitHub's place.", cause);
  }
}

function refusedBy({ status, headers }: Response): CuratorError {
  const wait = Number(headers.get("retry-after"));
  const isSpent = headers.get("x-ratelimit-remaining") === "0";
  if (status === 429 || (status === 403 && (wait > 0 || isSpent))) {
    const reset = new Date(Number(headers.get("x-ratelimit-reset")) * 1000);
    const byReset = isSpent && reset.getTime() > 0 ? `after ${formatTime(reset)}` : "in a minute";
    return new CuratorError("GITHUB_RATE_LIMITED", {
      message: "GitHub has had too many calls from this network.",
      nextStep: `Try again ${wait > 0 ? `in ${wait} seconds` : byReset}.`,
      transient: true,
    });
  }
  const message = `GitHub answered ${status} when asked to list worldbank/gld.`;
  if (status < 500) return unusable(message);
  return new CuratorError("GITHUB_UNREACHABLE", { message, nextStep: "Try again later.", transient: true });
}

const unusable = (message: string, cause?: unknown): CuratorError =>
  new CuratorError("GITHUB_LISTING_UNUSABLE", {
    message,
    nextStep: "Try again later. If it keeps failing, ask a developer whether the documentation has moved.",
    cause,
  });

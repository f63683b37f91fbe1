import { expect, onTestFinished, test } from "vitest";
import { fetchDocumentationListing } from "@/lib/adapters/github/documentation-listing";
import { explain } from "@/lib/base/errors";
import { startGitHubStandIn } from "@/tests/stand-ins/github";

async function start() {
  const github = await startGitHubStandIn(["IND/PLFS 2017 - 2024", "BLZ", "ALB/utilities"]);
  onTestFinished(github.close);
  return github;
}

test("one anonymous call lists the folders of countries and surveys, and nothing else", async () => {
  const github = await start();
  expect(await fetchDocumentationListing({ apiUrl: `${github.url}/` })).toEqual({
    changed: true,
    etag: expect.any(String),
    folders: ["ALB", "ALB/utilities", "BLZ", "IND", "IND/PLFS 2017 - 2024"],
  });
  expect(github.requests).toMatchObject([{ headers: { "user-agent": "gld-curator" } }]);
  expect(github.requests[0].headers).not.toHaveProperty("authorization");
});

test("a listing is sent again only when it has changed", async () => {
  const github = await start();
  const { etag } = await fetchDocumentationListing({ apiUrl: github.url, etag: null });
  expect(await fetchDocumentationListing({ apiUrl: github.url, etag })).toEqual({ changed: false });
  github.setFolders(["MEX/ENOE"]);
  expect(await fetchDocumentationListing({ apiUrl: github.url, etag })).toMatchObject({ folders: ["MEX", "MEX/ENOE"] });
});

test.each([
  ["rate-limit", "GITHUB_RATE_LIMITED", true, "after 2030-01-01 12:00 UTC"],
  ["secondary-limit", "GITHUB_RATE_LIMITED", true, "in 90 seconds"],
  ["server-error", "GITHUB_UNREACHABLE", true, "502"],
  ["cut-off", "GITHUB_UNREACHABLE", true, "was interrupted"],
  ["stall", "GITHUB_UNREACHABLE", true, "did not answer"],
  ["not-found", "GITHUB_LISTING_UNUSABLE", false, "404"],
  ["truncated", "GITHUB_LISTING_UNUSABLE", false, "incomplete"],
  ["empty", "GITHUB_LISTING_UNUSABLE", false, "no country"],
  ["wrong-shape", "GITHUB_LISTING_UNUSABLE", false, "not a GitHub listing"],
  ["proxy-page", "GITHUB_LISTING_UNUSABLE", false, "not a GitHub listing"],
  ["oversized", "REPLY_TOO_LARGE", false, "larger than 32.0 MB"],
])("%s is an error, never an empty listing", async (kind, code, transient, words) => {
  const github = await start();
  github.failNext(kind);
  const deadlineMs = kind === "stall" ? 50 : undefined;
  const error = await fetchDocumentationListing({ apiUrl: github.url, deadlineMs }).catch((error) => error);
  expect(error).toMatchObject({ code, transient });
  expect(explain(error)).toContain(words);
});

import { afterEach, expect, test, vi } from "vitest";
import { log } from "@/lib/base/log";
import { redact } from "@/lib/base/redact";

afterEach(() => void (vi.unstubAllEnvs(), vi.restoreAllMocks()));

const SETTINGS = {
  NADA_API_KEY: "nada0123456789",
  GLD_NADA_ADMIN_KEY: "admin0123456789",
  AZURE_CLIENT_SECRET: "Q~a+b/c=secret&value",
  AZURE_CLIENT_CERTIFICATE_PASSWORD: 'a "quoted" \\ phrase',
  NEXTAUTH_SECRET: "0123456789abcdef0123456789abcdef",
  DATABASE_URL: "postgresql://gld:p%40ss-phrase@db.example.org/gld",
  GLD_TEAMS_WEBHOOK: "https://flows.example.org/invoke?sv=1.0&sig=signature-0123",
};

/** Each with the part that must not be seen. */
const LEAKS = [
  ...Object.values(SETTINGS)
    .slice(0, 5)
    .map((secret) => [`refused ${secret}.`, secret]),
  [`body=${encodeURIComponent(SETTINGS.AZURE_CLIENT_SECRET)}`, "secret%26value"],
  ["the password p@ss-phrase is wrong", "ss-phrase"],
  ["no such signature: signature-0123", "signature-0123"],
  ["connect to postgres://other:sh@rt@db.example.org:5432/gld failed", "rt@"],
  ["POST /invoke?sp=run&sig=another-one failed", "another-one"],
  ["GET https://example.sharepoint.com/_layouts/15/download.aspx?UniqueId=7&tempauth=v1.opens-it", "opens-it"],
  ["GET https://example.blob.core.windows.net/results/1?se=2030&skoid=opens-it", "opens-it"],
  ["Authorization: Bearer dapi-opaque-0123", "dapi-opaque"],
  ["Authorization: Basic Y2xpZW50OnNlY3JldA==", "Y2xpZW50"],
  ["got eyJhbGciOiJSUzI1NiJ9.eyJhdWQiOiJncmFwaCJ9.c2lnbmVk back", "eyJhdWQ"],
  ['{"access_token":"opaque-0123","expires_in":3599}', "opaque-0123"],
  ["GET /sign-in?token=single-use-0123", "single-use"],
  ["-----BEGIN PRIVATE KEY-----\nMIIEvQIBADAN\n-----END PRIVATE KEY-----", "MIIEvQ"],
];

function logged(write) {
  for (const [name, value] of Object.entries(SETTINGS)) vi.stubEnv(name, value);
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const { level } = log;
  log.level = "info";
  write();
  log.level = level;
  return stderr.mock.calls.map(([line]) => JSON.parse(line));
}

test.for(LEAKS)("%j is hidden in a message, a field, a cause and a stack", ([text, secret]) => {
  const cause = new AggregateError([new Error("Inner", { cause: text }), new TypeError(text)]);
  const [line] = logged(() =>
    log.child({ runId: 7 }).error({ err: new Error("Outer", { cause }), about: [text] }, text),
  );

  expect(line).toMatchObject({ level: "error", runId: 7, msg: expect.stringContaining("[hidden]") });
  expect(line.err.causes[0].causes).toMatchObject([{ message: "Inner" }, { type: "TypeError", message: line.msg }]);
  expect(JSON.stringify(line)).not.toContain(JSON.stringify(secret).slice(1, -1));
});

test("an error's other properties are left out, and a cause that loops ends", () => {
  const err = Object.assign(new Error("Refused"), { code: "23505", detail: "Key (pid)=(a respondent)" });
  err.cause = err;
  const [line] = logged(() => log.error({ err }));
  expect(line.err).toMatchObject({ code: "23505", message: "Refused" });
  expect(JSON.stringify(line)).not.toContain("respondent");
});

test("what a person needs stays", () => {
  const text =
    "KEN_2016_LFS_V01_M_V01_A_GLD is not at https://example.org:8443/teams/GLD. Is NADA_API_KEY set? Basic data.";
  expect(redact(text)).toBe(text);
});

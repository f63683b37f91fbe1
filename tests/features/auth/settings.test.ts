import { expect, test } from "vitest";
import { readEntraSettings, readServingSettings } from "@/lib/core/settings/sign-in";

const set = {
  AZURE_AD_TENANT_ID: "7D1F0A52-3C4B-4E8A-9B61-0F2E5D7C8A90",
  AZURE_AD_CLIENT_ID: "c0a1b2d3-55e6-4f70-8a19-2b3c4d5e6f70",
  AZURE_AD_CLIENT_SECRET: "hush",
  NEXTAUTH_URL: "https://Curator.test/",
};

test("four variables are enough, and the server stays on loopback", () => {
  expect(readEntraSettings(set)).toMatchObject({
    tenantId: "7d1f0a52-3c4b-4e8a-9b61-0f2e5d7c8a90",
    authorityHost: "https://login.microsoftonline.com",
    publicUrl: "https://curator.test",
    listen: "127.0.0.1",
    sessionHours: 12,
  });
  expect(readEntraSettings({ ...set, GLD_LISTEN: "::" }).listen).toBe("::");
});

test("variables that serve other ends do not ask for Entra ID", () => {
  expect(
    readEntraSettings({ NEXTAUTH_URL: "http://127.0.0.1:3000", AZURE_AUTHORITY_HOST: "https://a.test" }),
  ).toBeNull();
});

test.each([
  [{ GLD_LISTEN: "0.0.0.0" }, "AZURE_AD_TENANT_ID is not set"],
  [{ ...set, AZURE_AD_TENANT_ID: "" }, "AZURE_AD_TENANT_ID is not set"],
  [{ ...set, AZURE_AD_CLIENT_SECRET: "", NEXTAUTH_URL: "" }, "SECRET is not set. NEXTAUTH_URL is not set."],
  [{ ...set, AZURE_AD_TENANT_ID: "common" }, "must be the directory (tenant) ID"],
  [{ ...set, NEXTAUTH_URL: "http://curator.test" }, "starts with https://"],
  [{ ...set, NEXTAUTH_URL: "curator.test" }, "starts with https://"],
  [{ ...set, NEXTAUTH_URL: "https://bank.test/curator" }, "must have no path"],
  [{ ...set, AZURE_AUTHORITY_HOST: "http://login.test" }, "starts with https://"],
  [{ ...set, GLD_LISTEN: "everywhere" }, "must be an IP address"],
  [{ ...set, GLD_SESSION_HOURS: "720" }, "from 1 to 24"],
  [{ ...set, GLD_SESSION_HOURS: "long" }, "from 1 to 24"],
])("a wrong or half-set group stops the start: %#", (env, message) => {
  expect(() => readEntraSettings(env)).toThrow(message);
});

test("a short secret is refused", () => {
  expect(() => readServingSettings({ NEXTAUTH_SECRET: "changeme" })).toThrow("at least 32 characters");
});

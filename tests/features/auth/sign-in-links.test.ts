import { expect, test } from "vitest";
import { issueSignInLink, redeemSignInLink } from "@/lib/features/auth/sign-in-links";
import { withDatabase } from "@/tests/support/database";

const database = withDatabase();
const ana = { name: "Ana", role: "approver" } as const;
const issue = async () =>
  new URL(await issueSignInLink(database.db, ana, "http://127.0.0.1:3000")).searchParams.get("token");

test("a link works once, even when opened twice at the same moment", async () => {
  const token = await issue();
  expect(
    JSON.stringify([await database.db.signInLink.findMany(), await database.db.auditEvent.findMany()]),
  ).not.toContain(token);
  const actors = await Promise.all([1, 2, 3].map(() => redeemSignInLink(database.db, token)));
  expect(actors.filter(Boolean)).toEqual([ana]);
});

test("an expired or made-up link signs nobody in", async () => {
  const token = await issue();
  expect(await redeemSignInLink(database.db, "")).toBeNull();
  await database.db.signInLink.updateMany({ data: { expiresAt: new Date(Date.now() - 1) } });
  expect(await redeemSignInLink(database.db, token)).toBeNull();
});

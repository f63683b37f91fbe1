import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { makeChange } from "@/lib/application/make-change";
import { readSetting } from "@/lib/core/db/settings";
import { admitMember } from "@/lib/features/auth/entra-claims";
import { personName, signInMember } from "@/lib/features/auth/people";
import { actorOfSession, beginSession, endSession } from "@/lib/features/auth/sessions";
import { issueSignInLink, redeemSignInLink } from "@/lib/features/auth/sign-in-links";
import { adoptSignInMode, requireTrustedName } from "@/lib/features/auth/sign-in-mode";
import { withDatabase } from "@/tests/support/database";

const database = withDatabase();
const HOUR = 3_600_000;
const TENANT = "7d1f0a52-3c4b-4e8a-9b61-0f2e5d7c8a90";
const OID = "0b9c8d7e-6f50-4a41-b322-1c0d9e8f7a6b";
const entra = { tenantId: TENANT, clientId: "app", sessionHours: 8, publicUrl: "https://curator.test" };
const ana = { name: "Ana", role: "approver" } as const;

describe("an ID token", () => {
  const admit = (claims) => admitMember({ tid: TENANT, oid: OID, roles: ["viewer"], ...claims }, TENANT);

  test.each([
    [{ tid: OID }, "other-tenant"],
    [{ tid: undefined }, "other-tenant"],
    [{ oid: undefined, sub: OID, email: "ana@bank.test" }, "no-identity"],
    [{ roles: undefined, groups: ["admin"] }, "no-role"],
    [{ roles: [] }, "no-role"],
    [{ roles: "admin" }, "no-role"],
    [{ roles: ["administrator", "Other.Admin"] }, "no-role"],
  ])("with %o is refused", (claims, refused) => expect(admit(claims)).toEqual({ refused }));

  test("gives the highest role that is known, and one identity in any case", () => {
    const claims = { tid: TENANT.toUpperCase(), oid: OID.toUpperCase(), roles: ["analyst", "Approver", "x", "viewer"] };
    expect(admit(claims).member).toMatchObject({ identity: `${TENANT}/${OID}`, role: "approver" });
  });
});

describe("a member's name", () => {
  const nameOf = async (oid, displayName, account = "asilva@bank.test") =>
    (await signInMember(database.db, { identity: `${TENANT}/${oid}`, role: "analyst", displayName, account })).name;

  test("stays through a change of name, and does not pass on with the account", async () => {
    expect(await nameOf("a", "Ana Silva")).toBe("Ana Silva (asilva)");
    expect(await nameOf("a", "Ana Costa", "acosta@bank.test")).toBe("Ana Silva (asilva)");
    expect(await nameOf("b", "ana  silva")).toBe("ana silva (asilva, 2)");
    expect(await nameOf("c", "Ａna\u200b Silva")).toBe("Ana Silva (asilva, 3)");
    expect(await nameOf(OID, "", "")).toBe("9e8f7a6b (9e8f7a6b)");
    expect(await database.db.auditEvent.findFirst({ where: { actor: "ana silva (asilva, 2)" } })).toMatchObject({
      details: { identity: `${TENANT}/b` },
    });
  });

  test("is settled once, when sign-ins race", async () => {
    const names = await Promise.all(["a", "a", "b", "c"].map((oid) => nameOf(oid, "Ana Silva")));
    expect(names[0]).toBe(names[1]);
    expect(new Set(names).size).toBe(3);
  });

  test("is not one that somebody has acted under, and nobody can type it later", async () => {
    await makeChange(database.db, { name: "ANA SILVA (asilva)" }, async ({ audit }) =>
      audit({ type: "job.requested", subject: "sync", summary: "ran the daily job" }),
    );
    expect(await nameOf("a", "Ana Silva")).toBe("Ana Silva (asilva, 2)");
    await expect(requireTrustedName(database.db, null, "ana silva (ASILVA, 2)")).rejects.toMatchObject({
      code: "NAME_TAKEN",
    });
  });

  test("is a valid name of its own, whatever the directory holds", async () => {
    const text = fc.oneof(fc.string({ unit: "binary", maxLength: 256, size: "max" }), fc.constantFrom("İ", "i̇", "ß"));
    const names = [];
    for (const [index, [name, account]] of fc.sample(fc.tuple(text, text), { seed: 7, numRuns: 40 }).entries())
      names.push(await nameOf(index, name, account));
    expect(names.map((name) => personName.parse(name))).toEqual(names);
    expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(names.length);
  });
});

describe("a session", () => {
  const actorOf = (session, mode, now = 0) => actorOfSession(database.db, session, mode, now);

  test.each([
    [entra, 8],
    [null, 12],
  ])("lasts a fixed time from sign-in", async (mode, hours) => {
    const session = beginSession(ana, mode, 0);
    expect(await actorOf(session, mode, hours * HOUR - 1)).toEqual(ana);
    expect(await actorOf(session, mode, hours * HOUR)).toBeNull();
  });

  test("holds only in the mode, tenant and app that made it", async () => {
    const modes = [null, entra, { ...entra, tenantId: OID }, { ...entra, clientId: "staging" }];
    for (const made of modes) {
      expect(await actorOf(null, made)).toBeNull();
      for (const used of modes)
        expect(await actorOf(beginSession(ana, made, 0), used)).toEqual(made === used ? ana : null);
    }
  });

  test("that is signed out ends alone, and is forgotten when it is too old to matter", async () => {
    const [ended, other, later] = [0, 0, 24 * HOUR].map((now) => beginSession(ana, entra, now));
    await endSession(database.db, ended, 1);
    expect([await actorOf(ended, entra), await actorOf(other, entra)]).toEqual([null, ana]);
    await endSession(database.db, later, 24 * HOUR);
    expect(Object.keys(await readSetting(database.db, "ended-sessions"))).toEqual([later.id]);
  });
});

test("Entra ID voids printed links and binds processes without its settings, until it is left on purpose", async () => {
  const { db } = database;
  const token = new URL(await issueSignInLink(db, ana, "http://127.0.0.1")).searchParams.get("token");
  await adoptSignInMode(db, null, false);
  await expect(requireTrustedName(db, entra, "Ana")).rejects.toMatchObject({ code: "BROWSER_ONLY" });

  await adoptSignInMode(db, entra, false);
  await adoptSignInMode(db, entra, true);
  expect(await redeemSignInLink(db, token)).toBeNull();
  await expect(adoptSignInMode(db, null, false)).rejects.toMatchObject({ code: "ENTRA_NOT_SET" });
  await expect(requireTrustedName(db, null, "Ana")).rejects.toMatchObject({ code: "BROWSER_ONLY" });

  await adoptSignInMode(db, null, true);
  await requireTrustedName(db, null, "Ana");
  const changes = await db.auditEvent.findMany({ where: { subject: "sign-in" }, orderBy: { id: "asc" } });
  expect(changes.map(({ summary }) => summary)).toEqual([
    "set sign-in to Entra ID, at https://curator.test",
    "set sign-in to printed links",
  ]);
});

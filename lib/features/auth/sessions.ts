import { randomUUID } from "node:crypto";
import { z } from "zod";
import { inTurn } from "@/lib/core/db/change";
import type { Db } from "@/lib/core/db/client";
import { readSetting, writeSetting } from "@/lib/core/db/settings";
import type { Actor } from "@/lib/core/roles";
import { DEFAULT_SESSION_HOURS, MAX_SESSION_HOURS, type EntraSettings } from "@/lib/core/settings/sign-in";
import { actorSchema } from "./people";

const HOUR_MS = 3_600_000;

/** What the encrypted cookie holds. */
const session = actorSchema.extend({ id: z.uuid(), issuer: z.string(), beganAt: z.number() });
type Session = z.infer<typeof session>;

/** Null where people sign in by printed links. */
type Mode = Pick<EntraSettings, "tenantId" | "clientId" | "sessionHours"> | null;

const issuerOf = (entra: Mode): string => (entra ? `${entra.tenantId}/${entra.clientId}` : "link");

export const sessionHours = (entra: Mode): number => entra?.sessionHours ?? DEFAULT_SESSION_HOURS;

export const beginSession = (actor: Actor, entra: Mode, now = Date.now()): Session => ({
  ...actor,
  id: randomUUID(),
  issuer: issuerOf(entra),
  beganAt: now,
});

/** The age counts from sign-in, however busy the session is, since only then is the role read. */
export async function actorOfSession(db: Db, cookie: unknown, entra: Mode, now = Date.now()): Promise<Actor | null> {
  const { data } = session.safeParse(cookie);
  if (data?.issuer !== issuerOf(entra) || now >= data.beganAt + sessionHours(entra) * HOUR_MS) return null;
  return data.id in (await readSetting(db, "ended-sessions")) ? null : { name: data.name, role: data.role };
}

/** Removing the cookie would leave a copy of it valid, so the session is remembered for as long as any could last. */
export async function endSession(db: Db, cookie: unknown, now = Date.now()): Promise<void> {
  const { data } = session.safeParse(cookie);
  if (!data) return;
  await inTurn(db, async (tx) => {
    const ended = Object.entries({ ...(await readSetting(tx, "ended-sessions")), [data.id]: data.beganAt });
    const recent = ended.filter(([, beganAt]) => now < beganAt + MAX_SESSION_HOURS * HOUR_MS);
    await writeSetting(tx, "ended-sessions", Object.fromEntries(recent));
  });
}

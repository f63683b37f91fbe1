import { refusal } from "@/lib/base/errors";
import { makePlainChange } from "@/lib/core/db/change";
import type { Db, Tx } from "@/lib/core/db/client";
import { readSetting, writeSetting } from "@/lib/core/db/settings";
import { requireUnclaimedName } from "./people";

/** Null when this process has no Entra settings. */
export type EntraAddress = { publicUrl: string } | null;

/**
 * Stores how the starting server signs people in. Once that is Entra ID, a server that lacks the settings is refused
 * unless it was asked to leave, or a forgotten variable would print an admin's link.
 */
export async function adoptSignInMode(db: Db, entra: EntraAddress, leaveEntra: boolean): Promise<void> {
  await makePlainChange(db, { name: "Start-up" }, async ({ tx, audit }) => {
    const stored = await readSetting(tx, "entra");
    if (stored?.publicUrl === entra?.publicUrl) return;
    if (stored && !entra && !leaveEntra) {
      throw refusal(
        "ENTRA_NOT_SET",
        `People sign in to this installation with Entra ID, at ${stored.publicUrl}, but AZURE_AD_TENANT_ID is not set.`,
        "Set it, with the other sign-in settings. To go back to printed links, start once with GLD_LEAVE_ENTRA=on.",
      );
    }
    await writeSetting(tx, "entra", entra && { publicUrl: entra.publicUrl });
    if (entra) await tx.signInLink.deleteMany();
    const summary = `set sign-in to ${entra ? `Entra ID, at ${entra.publicUrl}` : "printed links"}`;
    audit({ type: "setting.changed", subject: "sign-in", summary });
  });
}

/** The command line accepts a name without proof, which it may do only where Entra ID does not say who people are. */
export async function requireTrustedName(tx: Tx, entra: EntraAddress, name: string): Promise<void> {
  const inForce = entra ?? (await readSetting(tx, "entra"));
  if (!inForce) return requireUnclaimedName(tx, name);
  throw refusal(
    "BROWSER_ONLY",
    "People sign in here with Entra ID, so links are not printed and decisions are made in the browser only. Nothing was saved.",
    `Sign in at ${inForce.publicUrl}.`,
  );
}

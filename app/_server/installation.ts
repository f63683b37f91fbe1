import type { Curator } from "@/lib/core/command";
import { connect } from "@/lib/core/db/client";
import { destinationOf } from "@/lib/core/settings/destination";
import { readLiveSettings, sampleLibraryIn } from "@/lib/core/settings/settings";

export type Installation = Curator & { isSample: boolean };

// Next.js loads this module once for pages and once for routes, and they should share one pool.
const shared = globalThis as { gldInstallation?: Installation };

export function installation(): Installation {
  if (!shared.gldInstallation) {
    const settings = readLiveSettings(process.env);
    const { databaseUrl, secondPerson, library, dataDir } = settings;
    const isSample = library === sampleLibraryIn(dataDir);
    shared.gldInstallation = { db: connect(databaseUrl), destination: destinationOf(settings), secondPerson, isSample };
  }
  return shared.gldInstallation;
}

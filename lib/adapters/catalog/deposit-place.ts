import { readdir, stat } from "node:fs/promises";
import { z } from "zod";
import { ifPresent, makeFolderDurably } from "@/lib/base/disk";
import { refusal } from "@/lib/base/errors";
import { listedBriefly } from "@/lib/base/format";
import type { AdapterState } from "@/lib/core/adapter-state";

export const DEPOSITS_OUT_OF_REACH = "DEPOSITS_OUT_OF_REACH";

const NOTE = "folder";
const ACCEPTED = "whichever is there";

/** Scripts list the folder and expect only studies, so it is known by what the disk says of it and not by a marker. */
const identity = z.object({ inode: z.string(), born: z.string().nullable() });
type Identity = z.infer<typeof identity>;
const note = z.union([identity, z.literal(ACCEPTED), z.null()]);

/** The idnos that a folder must hold to be taken for the one that we deposited in. */
export type ExpectedDeposits = () => Promise<string[]>;

/** A study that is absent from just any folder of that name is not gone: the real folder may be away. */
export type DepositPlace = {
  /** The expected studies that an unknown folder lacks. With none, it is the known folder from now on. */
  recognize(): Promise<string[]>;
  assertInReach(): Promise<void>;
  /** Makes the folder, unless one with studies in it is away. */
  open(): Promise<void>;
};

/** After a person has confirmed it, the next look takes whichever folder it finds, or makes one. */
export const acceptAnyFolder = (adapterState: AdapterState): Promise<void> => adapterState.write(NOTE, ACCEPTED);

export function depositPlace(folder: string, adapterState: AdapterState, expected: ExpectedDeposits): DepositPlace {
  async function recognize(): Promise<string[]> {
    const noted = note.parse(await adapterState.read(NOTE));
    if (noted === ACCEPTED) await makeFolderDurably(folder);
    const found = await identityOf(folder);
    if (noted !== ACCEPTED && !isSame(noted, found)) {
      const held = new Set(found ? await readdir(folder) : []);
      const lacking = (await expected()).filter((idno) => !held.has(idno));
      if (lacking.length > 0) return lacking;
    }
    if (found && JSON.stringify(found) !== JSON.stringify(noted)) await adapterState.write(NOTE, found);
    return [];
  }

  async function assertInReach(): Promise<void> {
    const lacking = await recognize();
    if (lacking.length === 0) return;
    throw refusal(
      DEPOSITS_OUT_OF_REACH,
      `The deposit folder cannot be reached: ${folder} is missing, or is another folder that lacks ${listedBriefly(lacking, 3)}.`,
      "Put the folder back, or a complete copy of it. If the missing studies no longer exist anywhere, an admin can confirm that on the Status page, or with `gld-curator accept-deposit-folder`.",
    );
  }

  return {
    recognize,
    assertInReach,
    async open() {
      await assertInReach();
      await makeFolderDurably(folder);
      await recognize();
    },
  };
}

async function identityOf(folder: string): Promise<Identity | null> {
  const found = await ifPresent(stat(folder, { bigint: true }));
  if (!found?.isDirectory()) return null;
  // Inodes are used again, which the time of birth shows. Some systems give the time of the last change in its place.
  const { ino, birthtimeNs, ctimeNs } = found;
  return { inode: String(ino), born: birthtimeNs === ctimeNs ? null : String(birthtimeNs) };
}

const isSame = (noted: Identity | null, found: Identity | null): boolean =>
  noted !== null && noted.inode === found?.inode && (noted.born === null || noted.born === found.born);

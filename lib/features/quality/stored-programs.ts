import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { sha256 } from "@/lib/base/digest";
import type { Tx } from "@/lib/core/db/client";
import type { Program } from "@/lib/generated/prisma/client";

/** The fastest level already takes a program to a quarter of its size. */
export const packProgram = async (text: string, isCut: boolean): Promise<Program> => ({
  digest: sha256(`${isCut} ${text}`),
  gzipped: new Uint8Array(await promisify(gzip)(text, { level: 1 })),
  isCut,
});

export async function savePrograms(tx: Tx, programs: Program[]): Promise<void> {
  if (programs.length > 0) await tx.program.createMany({ data: programs, skipDuplicates: true });
}

export async function loadProgram(tx: Tx, digest: string | null): Promise<{ text: string; isCut: boolean } | null> {
  const row = digest ? await tx.program.findUnique({ where: { digest } }) : null;
  return row && { text: (await promisify(gunzip)(row.gzipped)).toString(), isCut: row.isCut };
}

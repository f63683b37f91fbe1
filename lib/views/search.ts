import type { Tx } from "@/lib/db/client";
import type { Prisma } from "@/lib/generated/prisma/client";
import { listCountries } from "./countries";
import { literally } from "./filters";

const MAX_WORDS = 20;

const contains = (text: string): Prisma.StringFilter => ({ contains: literally(text), mode: "insensitive" });
const endsWith = (text: string): Prisma.StringFilter => ({ endsWith: literally(text), mode: "insensitive" });

/** Versions that match `tha 2021`, `thailand q2`, a table's name, or a pasted file name or path. */
export async function matching(db: Tx, query: string): Promise<Prisma.VersionWhereInput> {
  const text = query.replace(/^["']|["']$/g, "");
  if (!text) return {};

  // A folder's name, wherever it stands in a path or an idno.
  const folder = /[a-z]{3}_\d{4}[^\\/\s]*?_v\d+_m_v\d+_a/i.exec(text)?.[0];
  const file = /[^\\/]+\.(dta|do)$/i.exec(text)?.[0];
  if (file) {
    const byFile = { OR: [{ dataPath: endsWith(`/${file}`) }, { programPath: endsWith(`/${file}`) }] };
    if (await db.version.count({ where: byFile })) return byFile;
  }
  if (folder) return { name: contains(folder) };

  const countries = await listCountries(db);
  const words = text
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .slice(0, MAX_WORDS);
  if (words.length === 0) return { name: contains(text) };
  return {
    AND: words.map((word): Prisma.VersionWhereInput => {
      const code = countries.find((country) => country.code === word.toUpperCase());
      if (code) return { survey: { country: code.code } };
      const named = countries.filter((country) =>
        country.name
          .toLowerCase()
          .split(/\W+/)
          .some((part) => part.startsWith(word.toLowerCase())),
      );
      return { OR: [{ name: contains(word) }, { survey: { country: { in: named.map((country) => country.code) } } }] };
    }),
  };
}

/** The name of the one version that a search finds, if it finds exactly one. */
export async function onlyMatch(db: Tx, query: string): Promise<string | null> {
  const found = await db.version.findMany({ where: await matching(db, query), select: { name: true }, take: 2 });
  return found.length === 1 ? (found[0]?.name ?? null) : null;
}

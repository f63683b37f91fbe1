import { searchable } from "@/lib/base/searchable";
import type { Tx } from "@/lib/core/db/client";
import { countryName } from "@/lib/core/names/country-name";
import { literally } from "@/lib/core/paging";
import type { Prisma } from "@/lib/generated/prisma/client";
import { listCountries } from "./countries";

const MAX_WORDS = 20;

export const contains = (text: string): Prisma.StringFilter => ({ contains: literally(text), mode: "insensitive" });
const endsWith = (text: string): Prisma.StringFilter => ({ endsWith: literally(text), mode: "insensitive" });
const wordsOf = (text: string): string[] => searchable(text).match(/[\p{L}\p{N}]+/gu) ?? [];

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

  const words = wordsOf(text).slice(0, MAX_WORDS);
  if (words.length === 0) return { name: contains(text) };
  const countries = (await listCountries(db)).map(({ code, name }) => ({
    code,
    parts: wordsOf(`${name} ${countryName(code)}`),
  }));
  return {
    AND: words.map((word): Prisma.VersionWhereInput => {
      const coded = countries.find(({ code }) => code === word.toUpperCase());
      const named = countries.filter(({ parts }) =>
        // A code means its own country, unless it is typed with the rest of a name: "Viet Nam" is not Namibia.
        coded
          ? parts.includes(word) && parts.some((part) => part !== word && words.includes(part))
          : parts.some((part) => part.startsWith(word)),
      );
      const byName = { survey: { country: { in: named.map(({ code }) => code) } } };
      return { OR: [coded ? { survey: { country: coded.code } } : { name: contains(word) }, byName] };
    }),
  };
}

/** The name of the one version that a search finds, if it finds exactly one. */
export async function onlyMatch(db: Tx, query: string): Promise<string | null> {
  const found = await db.version.findMany({ where: await matching(db, query), select: { name: true }, take: 2 });
  return found.length === 1 ? (found[0]?.name ?? null) : null;
}

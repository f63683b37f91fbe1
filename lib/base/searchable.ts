/** Text as searches compare it: "Côte d’Ivoire" is "cote d'ivoire". */
export const searchable = (text: string): string =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase();

export const containsText = (text: string, wanted: string): boolean => searchable(text).includes(searchable(wanted));

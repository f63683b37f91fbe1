import { posix } from "node:path";

/** In the languages of GLD's countries, without accents. */
const README = new RegExp(
  [
    /read ?me(?![a-z])|\breadme|where ?(?:is|are|does|do) ?(?:this|these|the) ?data/,
    /\b(?:le[ae] ?me|leia ?me|lisez ?moi|a ?lire|leggimi|lies ?mich|beni ?oku|baca ?(?:saya|aku)|nisome)(?![a-z])/,
    /^leer(?: primero)? \w+$|\b(?:citeste ?ma|procitaj ?me|czytaj ?to|lexome|doc ?toi)(?![a-z])/,
    /de ?(?:donde|onde) .*\b(?:datos|dados)|d ?ou .*\bdonnees|(?:origen|origem|origine|provenance) (?:de los|dos|des) d(?:atos|ados|onnees)/,
    /прочти|прочитаи|читаи ?меня|откуда .*данные|اقراني|自述|请先?阅读|อานกอน/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
// Word's ~WRL0001.tmp is a whole copy of a document, which may be a README.
const CLUTTER = /^(?:\._|~\$|\.~lock\.|(?:~.*\.tmp|thumbs\.db|desktop\.ini|\.ds_store)$)|Zone\.Identifier$/i;

/** "LFS_ReadMe-v2.txt" gives "lfs read me v2 txt". */
const wordsOf = (path: string): string =>
  posix
    .basename(path)
    .replaceAll("%20", " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\p{L}\d]+/gu, " ");

/** What Windows, macOS and Office leave beside real files. */
export const isClutter = (path: string): boolean => CLUTTER.test(posix.basename(path));

/** Generous on purpose: a README that is missed cannot restrict a survey, and may be published. */
export const isReadme = (path: string): boolean => !isClutter(path) && README.test(wordsOf(path));

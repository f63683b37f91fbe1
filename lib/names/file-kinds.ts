import { posix } from "node:path";

const README = /read ?me(?![a-z])|\breadme|where ?(?:is|are|does|do) ?(?:this|these|the) ?data/;
// Word's ~WRL0001.tmp is a whole copy of a document, which may be a README.
const CLUTTER = /^(?:\._|~\$|\.~lock\.|(?:~.*\.tmp|thumbs\.db|desktop\.ini|\.ds_store)$)|Zone\.Identifier$/i;

/** "LFS_ReadMe-v2.txt" gives "lfs read me v2 txt". */
const wordsOf = (path: string): string =>
  posix
    .basename(path)
    .replaceAll("%20", " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ");

/** What Windows, macOS and Office leave beside real files. */
export const isClutter = (path: string): boolean => CLUTTER.test(posix.basename(path));

/** Generous on purpose: a README that is missed cannot restrict a survey, and may be published. */
export const isReadme = (path: string): boolean => !isClutter(path) && README.test(wordsOf(path));

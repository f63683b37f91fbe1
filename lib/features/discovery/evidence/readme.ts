import { decodeText } from "@/lib/base/decode-text";
import { readClassification } from "./classification";
import { asSeen } from "./plain-text";
import { reading, verdicts, type Reading } from "./reading";

/** A real README is under 2 kB. */
export const MAX_README_BYTES = 256 * 1024;
/** A real program is about 100 kB, and only its header counts. */
export const MAX_PROGRAM_BYTES = 1024 * 1024;

// RTF and HTML decode as text, but their markup can strike a value out or hide it.
const NOT_TEXT_NAME = /\.(?:do[ct][xm]?|odt|pages|rtf|pdf|xls[xmb]?|pptx?|m?html?|msg|eml|one|lnk|url|png|jpe?g|zip)$/i;
const NOT_TEXT_CONTENT = /^\s*(?:%PDF-|\{\\rtf|<!doctype|<html|<\?xml)|[\x00-\x08]/i;
// Passages that would show as nonsense: encoded mail, ISO-2022, and a line that a command prompt added to a UTF-16 file.
const PARTLY_ILLEGIBLE = /^\s*MIME-Version:|\x1b\$|\u0A0D/i;

/** A README's text, fit to store and show, and what it says. The reading's marks are offsets into that text. */
export function readReadme(path: string, bytes: Buffer): { text: string; reading: Reading } {
  const unread = { text: "", reading: reading(verdicts.notText) };
  if (NOT_TEXT_NAME.test(path)) return unread;
  if (bytes.length > MAX_README_BYTES) return { text: "", reading: reading(verdicts.tooLarge) };

  const decoded = decodeText(bytes);
  if (NOT_TEXT_CONTENT.test(decoded)) return unread;
  const text = asSeen(decoded);
  const found = readClassification(text);
  // What can be read of it may still restrict, but never opens anything.
  return PARTLY_ILLEGIBLE.test(decoded) && found.classification !== "Confidential" ? unread : { text, reading: found };
}

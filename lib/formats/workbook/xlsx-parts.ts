import sax from "sax";
import { fromBufferPromise, type Entry } from "yauzl";
import { formatBytes, formatNumber } from "@/lib/base/format";
import { MAX_PARTS, MAX_XML_ATTRIBUTES, MAX_XML_DEPTH, tooLarge } from "./limits";

/** Writers choose their own namespace prefixes, so tags come without them. `parent` is the tag around this one. */
type Visitor = {
  open(tag: string, attributes: Partial<Record<string, string>>, parent: string | undefined): void;
  text?(text: string, tag: string | undefined, parent: string | undefined): void;
  close?(tag: string): void;
};

/** The XML files inside an .xlsx, by path. Each is parsed as it is unpacked, and is never held whole. */
export type Parts = {
  fileName: string;
  has(path: string): boolean;
  /** Refuses these parts if together they unpack to more. */
  limit(paths: string[], maxBytes: number, what: string): void;
  walk(path: string, visitor: Visitor): Promise<void>;
};

export async function openParts(fileName: string, bytes: Buffer): Promise<Parts> {
  const zip = await fromBufferPromise(bytes);
  if (zip.entryCount > MAX_PARTS) throw tooLarge(`${fileName} has more than ${formatNumber(MAX_PARTS)} parts.`);
  const entries = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);

  return {
    fileName,
    has: (path) => entries.has(path),
    limit(paths, maxBytes, what) {
      // yauzl stops at an entry that outgrows its declared size, so adding up the declared sizes is enough.
      const size = paths.reduce((sum, path) => sum + (entries.get(path)?.uncompressedSize ?? 0), 0);
      if (size > maxBytes) throw tooLarge(`The ${what} of ${fileName} unpack to more than ${formatBytes(maxBytes)}.`);
    },
    async walk(path, visitor) {
      const entry = entries.get(path);
      if (!entry) throw new Error(`The archive has no ${path}`);
      const parser = parserFor(path, visitor);
      for await (const text of (await zip.openReadStreamPromise(entry)).setEncoding("utf8")) parser.write(text);
      parser.close();
    },
  };
}

function parserFor(path: string, visitor: Visitor): sax.SAXParser {
  const parser = sax.parser(true);
  const tags: string[] = [];
  let attributeCount = 0;
  parser.onerror = (error) => {
    throw error;
  };
  parser.onattribute = () => {
    if (++attributeCount > MAX_XML_ATTRIBUTES) throw new Error(`An element of ${path} has too many attributes`);
  };
  parser.onopentag = ({ name, attributes }: sax.Tag) => {
    const tag = name.slice(name.indexOf(":") + 1);
    if (tags.push(tag) > MAX_XML_DEPTH) throw new Error(`${path} is nested too deeply`);
    attributeCount = 0;
    visitor.open(tag, attributes, tags.at(-2));
  };
  parser.ontext = parser.oncdata = (text) => visitor.text?.(text, tags.at(-1), tags.at(-2));
  parser.onclosetag = () => {
    const tag = tags.pop() ?? "";
    visitor.close?.(tag);
  };
  return parser;
}

/** Whether a text is one that its cell shows. `rPh` holds a guide to pronunciation. */
export const isShownText = (tag: string | undefined, parent: string | undefined): boolean =>
  tag === "t" && parent !== "rPh";

/** Excel writes _x000D_ for a character that XML cannot hold. */
export const unescaped = (text: string): string =>
  text.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

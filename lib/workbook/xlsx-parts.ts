import { buffer } from "node:stream/consumers";
import sax from "sax";
import { fromBufferPromise } from "yauzl";
import { ZipFile } from "yazl";
import { formatBytes, formatNumber } from "@/lib/text/format";
import { MAX_PARTS, MAX_UNPACKED_BYTES, MAX_XML_ATTRIBUTES, MAX_XML_DEPTH, tooLarge } from "./limits";

/** The XML files inside an .xlsx, by path. */
export type Parts = Map<string, Buffer>;

/** yauzl stops at an entry that outgrows its declared size, so adding up the declared sizes is enough. */
export async function unpack(fileName: string, bytes: Buffer): Promise<Parts> {
  const zip = await fromBufferPromise(bytes);
  if (zip.entryCount > MAX_PARTS) throw tooLarge(`${fileName} has more than ${formatNumber(MAX_PARTS)} parts.`);

  const parts: Parts = new Map();
  let size = 0;
  for await (const entry of zip.eachEntry()) {
    if (!/\.(?:xml|rels)$/.test(entry.fileName)) continue;
    size += entry.uncompressedSize;
    if (size > MAX_UNPACKED_BYTES)
      throw tooLarge(`${fileName} unpacks to more than ${formatBytes(MAX_UNPACKED_BYTES)}.`);
    parts.set(entry.fileName, await buffer(await zip.openReadStreamPromise(entry)));
  }
  return parts;
}

/** An archive of exactly the parts that were measured, for a reader that sets no limits of its own. */
export async function repack(parts: Parts): Promise<Blob> {
  const zip = new ZipFile();
  for (const [path, content] of parts) zip.addBuffer(content, path, { compress: false });
  zip.end();
  return new Blob([await buffer(zip.outputStream)]);
}

type Visitor = {
  open(tag: string, attributes: Partial<Record<string, string>>): void;
  text?(text: string): void;
  /** `end` is the position just after the element, in the part's text. */
  close?(tag: string, end: number): void;
};

/** Visits a part's elements. Writers choose their own namespace prefixes, so names come without them. */
export function walk(parts: Parts, path: string, visitor: Visitor): void {
  const xml = parts.get(path);
  if (!xml) throw new Error(`The archive has no ${path}`);
  const local = (name: string): string => name.slice(name.indexOf(":") + 1);

  const parser = sax.parser(true);
  parser.onerror = (error) => {
    throw error;
  };
  let [depth, attributeCount] = [0, 0];
  parser.onattribute = () => {
    if (++attributeCount > MAX_XML_ATTRIBUTES) throw new Error(`An element of ${path} has too many attributes`);
  };
  parser.onopentag = ({ name, attributes }) => {
    if (++depth > MAX_XML_DEPTH) throw new Error(`${path} is nested too deeply`);
    attributeCount = 0;
    const named = Object.entries(attributes).map(([key, value]) => [local(key), String(value)]);
    visitor.open(local(name), Object.fromEntries(named));
  };
  parser.ontext = (text) => visitor.text?.(text);
  parser.onclosetag = (name) => {
    depth--;
    visitor.close?.(local(name), parser.position);
  };
  parser.write(xml.toString()).close();
}

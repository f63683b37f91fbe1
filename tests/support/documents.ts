// Each has what tells its kind from the others, and is not a whole document.

export const aPdf = (text = "Did you work last week?") => `%PDF-1.4\n% ${text}\n%%EOF\n`;

/** Word and Excel share this container, and name their main stream in its directory. */
export const aDoc = (stream = "WordDocument") =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(65_520), Buffer.from(stream, "utf16le")]);

function aZipOf(name) {
  const header = Buffer.alloc(30);
  header.write("PK\x03\x04");
  header.writeUInt16LE(name.length, 26);
  return Buffer.concat([header, Buffer.from(name)]);
}

export const aDocx = () => aZipOf("word/document.xml");
export const aWorkbook = () => aZipOf("xl/workbook.xml");

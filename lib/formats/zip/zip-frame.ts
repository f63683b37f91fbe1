// What a zip of one deflated file has before and after the file's bytes, by PKWARE's APPNOTE. Zip libraries deflate for
// themselves, so with them a part's size would be known only once it was too late to leave rows out.

export type ZipEntry = { name: string; crc: number; size: number; deflated: number };

/** In a 32-bit field, this says to look in the ZIP64 record. */
const MAX_32 = 0xffff_ffff;
const DEFLATE = 8;
/** 1 January 1980, so that the bytes do not depend on the day. */
const DOS_DATE = 0x21;
/** A regular file that all may read. */
const UNIX_MODE = 0o100644;
const MADE_ON_UNIX = 3 << 8;
const VERSIONS = { plain: 20, zip64: 45 };
const EXTRA_FIELDS = { zip64: 0x0001, padding: 0xa220 };
const PADDING_SIGNATURE = 0xa028;

const u16 = (value: number): Buffer => Buffer.from(Uint16Array.of(value).buffer);
const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);

const isLarge = ({ size, deflated }: ZipEntry): boolean => Math.max(size, deflated) >= MAX_32;

const versionFor = (entry: ZipEntry): number => (isLarge(entry) ? VERSIONS.zip64 : VERSIONS.plain);

const zip64Field = ({ size, deflated }: ZipEntry): Buffer =>
  Buffer.concat([u16(EXTRA_FIELDS.zip64), u16(16), u64(size), u64(deflated)]);

/** The fields that the local header and the directory share. */
const description = (entry: ZipEntry, extra: Buffer): Buffer[] => [
  ...[versionFor(entry), 0, DEFLATE, 0, DOS_DATE].map(u16), // version needed, flags, method, time, date
  u32(entry.crc),
  ...(isLarge(entry) ? [MAX_32, MAX_32] : [entry.deflated, entry.size]).map(u32),
  ...[Buffer.byteLength(entry.name), extra.length].map(u16),
];

/** Its length depends only on the name, so it can be written last, into the gap that was left for it. */
export function zipOpening(entry: ZipEntry): Buffer {
  const padding = Buffer.concat([EXTRA_FIELDS.padding, 16, PADDING_SIGNATURE, 12].map(u16), 20);
  const extra = isLarge(entry) ? zip64Field(entry) : padding;
  return Buffer.concat([u32(0x0403_4b50), ...description(entry, extra), Buffer.from(entry.name), extra]);
}

export function zipClosing(entry: ZipEntry): Buffer {
  const extra = isLarge(entry) ? zip64Field(entry) : Buffer.alloc(0);
  const directory = Buffer.concat([
    u32(0x0201_4b50),
    u16(MADE_ON_UNIX | versionFor(entry)),
    ...description(entry, extra),
    ...[0, 0, 0].map(u16), // comment length, disk, internal attributes
    ...[UNIX_MODE * 0x1_0000, 0].map(u32), // external attributes, offset of the local header
    Buffer.from(entry.name),
    extra,
  ]);
  const offset = zipOpening(entry).length + entry.deflated;
  return Buffer.concat([
    directory,
    ...(offset >= MAX_32 ? zip64End(directory.length, offset) : []),
    u32(0x0605_4b50),
    ...[0, 0, 1, 1].map(u16), // this disk, the directory's disk, entries on this disk, entries
    ...[directory.length, Math.min(offset, MAX_32)].map(u32),
    u16(0), // comment length
  ]);
}

const zip64End = (directoryLength: number, offset: number): Buffer[] => [
  u32(0x0606_4b50),
  u64(44), // length of the rest
  ...[MADE_ON_UNIX | VERSIONS.zip64, VERSIONS.zip64].map(u16),
  ...[0, 0].map(u32), // this disk, the directory's disk
  ...[1, 1, directoryLength, offset].map(u64), // entries on this disk, entries
  ...[u32(0x0706_4b50), u32(0), u64(offset + directoryLength), u32(1)], // locator: disk, offset, disks
];

/** The most that the opening and the closing can take together. */
export function frameBytes(name: string): number {
  const largest = { name, crc: 0, size: MAX_32, deflated: MAX_32 };
  return zipOpening(largest).length + zipClosing(largest).length;
}

import { parse } from "csv-parse/sync";
import { unzipSync } from "fflate";

/** A zip's files by name, through a library that did not write it. */
export const unzip = (bytes: Buffer) => unzipSync(bytes);

/** The rows of the CSV file in each of these zips, by column name. */
export const csvRows = (zips: Buffer[]) =>
  zips.flatMap((bytes) => Object.values(unzip(bytes)).flatMap((csv) => parse(Buffer.from(csv), { columns: true })));

import { open } from "node:fs/promises";
import { schemaStringOf, type Field } from "@/lib/formats/delta/snapshot";
import { ThriftWriter } from "@/lib/formats/parquet/thrift";

const KEY = "org.apache.spark.sql.parquet.row.metadata";
/** In Thrift's long form, which may follow any field: a list, numbered 5 (key_value_metadata), of one struct. */
const ONE_PAIR = Buffer.from([0x09, 0x0a, 0x1c]);
/** A file ends with its footer's stop byte, the footer's length, and "PAR1". */
const ENDING = 9;

/**
 * Adds the schema to a finished Parquet file's footer, where Spark looks for it. `CREATE TABLE … AS SELECT` takes no
 * column list, so this is how comments and value labels reach a table in the same commit as its rows.
 */
export async function addSparkSchema(path: string, fields: readonly Field[]): Promise<void> {
  const pair = new ThriftWriter().text(1, Buffer.from(KEY)).text(2, Buffer.from(schemaStringOf(fields)));
  const addition = Buffer.concat([ONE_PAIR, pair.end().take()]);
  const file = await open(path, "r+");
  try {
    const start = (await file.stat()).size - ENDING;
    const { buffer: ending } = await file.read(Buffer.alloc(ENDING), 0, ENDING, start);
    ending.writeUInt32LE(ending.readUInt32LE(1) + addition.length, 1);
    await file.writev([addition, ending], start);
  } finally {
    await file.close();
  }
}

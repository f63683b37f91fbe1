import { protocol } from "@electric-sql/pglite";
import { explain, isDiskFull } from "@/lib/base/errors";

type DatabaseError = InstanceType<typeof protocol.messages.DatabaseError>;

const ERROR_RESPONSE = "E".charCodeAt(0);

/** One whole message of PostgreSQL's wire protocol. Only the first, "startup", has no type byte. */
export type Message = { type: string; bytes: Buffer };

export async function* readMessages(source: AsyncIterable<Buffer>, maxLength: () => number): AsyncGenerator<Message> {
  let chunks: Buffer[] = [];
  let buffered = 0;
  let needed = 0;
  let typeBytes = 0;

  for await (const chunk of source) {
    chunks.push(chunk);
    buffered += chunk.length;
    // Joining only when a message is complete keeps a large one from being copied once a chunk.
    if (buffered < needed) continue;

    let rest = Buffer.concat(chunks);
    needed = 0;
    while (rest.length >= typeBytes + 4) {
      const length = rest.readUInt32BE(typeBytes);
      if (length < 4 || length > maxLength()) throw new Error(`A message declares a length of ${length} bytes.`);
      const end = typeBytes + length;
      if (rest.length < end) {
        needed = end;
        break;
      }
      yield { type: typeBytes ? rest.toString("latin1", 0, 1) : "startup", bytes: rest.subarray(0, end) };
      rest = rest.subarray(end);
      typeBytes = 1;
    }
    chunks = [rest];
    buffered = rest.length;
  }
}

/** Steps over a reply's other messages without decoding them. */
export function errorsIn(reply: Buffer): DatabaseError[] {
  const errors: DatabaseError[] = [];
  for (let start = 0, end; start + 5 <= reply.length; start = end) {
    end = start + 1 + reply.readUInt32BE(start + 1);
    if (reply[start] !== ERROR_RESPONSE) continue;
    new protocol.Parser().parse(new Uint8Array(reply.subarray(start, end)), (message) => {
      if (message instanceof protocol.messages.DatabaseError) errors.push(message);
    });
  }
  return errors;
}

/** What a server says just before it closes the connection. */
export function fatalError(error: unknown): Buffer {
  const [state, text] = isDiskFull(error)
    ? ["53100", "could not write its log: No space left on device"]
    : ["XX000", explain(error)];
  const bytes = Buffer.from(`E\0\0\0\0SFATAL\0C${state}\0M${text}\0\0`);
  bytes.writeUInt32BE(bytes.length - 1, 1);
  return bytes;
}

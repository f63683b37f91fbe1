import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { protocol, type PGlite } from "@electric-sql/pglite";
import { fatalError, readMessages, type Message } from "./wire";

const ASK_FOR_PASSWORD = Buffer.from([0x52, 0, 0, 0, 8, 0, 0, 0, 3]);
/** Query, Sync and Flush: the messages after which a client waits for an answer. */
const ENDS_A_BATCH = new Set(["Q", "S", "H"]);

export type Bridge = { url: string; close(): Promise<void> };
export type Session = { answer(messages: Uint8Array): Promise<Buffer>; isInTransaction(): boolean };

export const sessionOf = (database: PGlite): Session => ({
  async answer(messages) {
    const chunks: Buffer[] = [];
    // Its other calls also decode every row, which costs more than the query.
    await database.execProtocolRawStream(messages, { onRawData: (bytes) => chunks.push(Buffer.from(bytes)) });
    return Buffer.concat(chunks);
  },
  isInTransaction: () => database.isInTransaction(),
});

/**
 * Lets ordinary PostgreSQL clients in several processes share PGlite, which has a single session.
 * A connection has that session to itself from its first message until no transaction is open.
 */
export async function startBridge(database: Session): Promise<Bridge> {
  const password = randomBytes(24).toString("hex");
  const connections = new Map<Socket, Promise<void>>();
  let queue = Promise.resolve();

  const takeTurn = (): Promise<() => void> =>
    new Promise((granted) => {
      queue = queue.then(() => new Promise((endTurn) => granted(endTurn)));
    });

  async function converse(socket: Socket): Promise<void> {
    let endTurn: (() => void) | null = null;
    let batch: Buffer[] = [];
    try {
      for await (const { type, bytes } of afterSignIn(socket, password)) {
        if (type === "X") break;
        batch.push(bytes);
        if (type !== "startup" && !ENDS_A_BATCH.has(type)) continue;

        endTurn ??= await takeTurn();
        if (socket.destroyed) break;
        const reply = await database.answer(Buffer.concat(batch)).catch((error: unknown) => {
          socket.write(fatalError(error));
          throw error;
        });
        socket.write(reply);
        batch = [];
        if (type !== "H" && !database.isInTransaction()) {
          endTurn();
          endTurn = null;
        }
      }
    } finally {
      socket.destroy();
      if (endTurn) await rollBack(database).finally(endTurn);
    }
  }

  const server = createServer({ noDelay: true }, (socket) => {
    // A broken connection is its client's to report; the session has been rolled back for the others.
    const done = converse(socket).catch(() => {});
    connections.set(socket, done);
    void done.then(() => connections.delete(socket));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `postgresql://postgres:${password}@127.0.0.1:${(server.address() as AddressInfo).port}/postgres?sslmode=disable`,
    async close() {
      server.close();
      for (const socket of connections.keys()) socket.destroy();
      await Promise.all(connections.values());
    },
  };
}

async function rollBack(database: Session): Promise<void> {
  await database.answer(protocol.serialize.query("ROLLBACK"));
}

/** Other users of the machine can reach a loopback port, so nothing gets through without the password. */
async function* afterSignIn(socket: Socket, password: string): AsyncGenerator<Message> {
  let signedIn = false;
  const messages = readMessages(socket, () => (signedIn ? 256 * 1024 * 1024 : 4096));
  const startup = await messages.next();
  if (startup.done) return;
  socket.write(ASK_FOR_PASSWORD);

  const reply = await messages.next();
  const expected = Buffer.from(`${password}\0`);
  const given = reply.done || reply.value.type !== "p" ? null : reply.value.bytes.subarray(5);
  if (given?.length !== expected.length || !timingSafeEqual(given, expected)) return;

  signedIn = true;
  yield startup.value;
  yield* messages;
}

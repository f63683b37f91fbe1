import { PrismaPg } from "@prisma/adapter-pg";
import { PrismaClient, type Prisma } from "@/lib/generated/prisma/client";

export type Db = PrismaClient;
/** Enough to query with, inside a transaction or not. */
export type Tx = Prisma.TransactionClient;

export const connect = (connectionString: string): Db =>
  new PrismaClient({
    adapter: new PrismaPg({
      connectionString,
      max: 5,
      idleTimeoutMillis: 10 * 60_000,
      keepAlive: true,
      // A machine that dies in the middle of a change would otherwise keep its turn, and stop all the others, for hours.
      idle_in_transaction_session_timeout: 30_000,
    }),
    // Changes take turns, so one may wait behind a bulk act on ten times the library.
    transactionOptions: { maxWait: 600_000, timeout: 600_000 },
  });

export const MANY = 20;

/** For after changing more than MANY rows. PGlite has no autovacuum, and pages would be planned for tables that were empty. */
export const vacuum = (db: Db): Promise<unknown> => db.$executeRaw`VACUUM (ANALYZE)`;

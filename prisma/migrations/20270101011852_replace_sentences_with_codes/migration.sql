-- DropForeignKey
ALTER TABLE "RunEvent" DROP CONSTRAINT "RunEvent_runId_fkey";

-- AlterTable
ALTER TABLE "Version" ADD COLUMN     "crashesWorker" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "errorCode" TEXT;

-- AlterTable
ALTER TABLE "RunEvent" ADD COLUMN     "interruption" TEXT;

-- AddForeignKey
ALTER TABLE "RunEvent" ADD CONSTRAINT "RunEvent_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- These three facts were told apart by their sentences.
UPDATE "Version" SET "crashesWorker" = true WHERE starts_with(error, 'The worker stopped each time that it read');
UPDATE "Run" SET "errorCode" = 'DISK_FULL' WHERE status = 'FAILED' AND starts_with(outcome, 'A disk is full');
UPDATE "RunEvent" SET interruption = 'crash' WHERE starts_with(message, 'The worker stopped before this run ended');

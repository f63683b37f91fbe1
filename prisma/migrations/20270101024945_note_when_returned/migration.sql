-- AlterTable
ALTER TABLE "Version" ADD COLUMN     "returnedAfter" INTEGER;

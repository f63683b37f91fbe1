-- AlterTable
ALTER TABLE "Revision" ADD COLUMN     "errors" JSONB;

-- AlterTable
ALTER TABLE "Waiver" ADD COLUMN     "fault" TEXT,
ADD COLUMN     "result" TEXT,
ADD COLUMN     "series" TEXT,
ADD COLUMN     "share" DOUBLE PRECISION;

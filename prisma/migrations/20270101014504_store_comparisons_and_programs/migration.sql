-- AlterTable
ALTER TABLE "Version" ADD COLUMN     "programDigest" TEXT;

-- AlterTable
ALTER TABLE "Revision" ADD COLUMN     "programDigest" TEXT;

-- CreateTable
CREATE TABLE "Comparison" (
    "beforeId" TEXT NOT NULL,
    "afterId" TEXT NOT NULL,
    "requestedAt" TIMESTAMP(3) NOT NULL,
    "result" TEXT,
    "rules" TEXT,
    "problem" TEXT,

    CONSTRAINT "Comparison_pkey" PRIMARY KEY ("beforeId","afterId")
);

-- CreateTable
CREATE TABLE "Program" (
    "digest" TEXT NOT NULL,
    "gzipped" BYTEA NOT NULL,
    "isCut" BOOLEAN NOT NULL,

    CONSTRAINT "Program_pkey" PRIMARY KEY ("digest")
);

-- AlterTable
ALTER TABLE "Profile" ADD COLUMN     "figures" TEXT NOT NULL DEFAULT '{}';

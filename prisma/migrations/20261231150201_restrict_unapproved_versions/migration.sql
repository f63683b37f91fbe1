-- AlterTable
ALTER TABLE "Version" ADD COLUMN     "restricted" BOOLEAN NOT NULL DEFAULT false;

UPDATE "Version" v SET restricted = true FROM "Survey" s
WHERE s.id = v."surveyId" AND s.restricted
  AND NOT EXISTS (SELECT FROM "Revision" r WHERE r."versionId" = v.id AND r."approvedAt" IS NOT NULL);

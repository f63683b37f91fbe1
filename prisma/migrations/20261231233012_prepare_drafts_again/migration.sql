-- Fewer files are open now. A version's draft cannot be signed until it has been prepared again, and its sign-off
-- lapses then if any file has moved behind the gate.
UPDATE "Publication" SET "filesToken" = NULL WHERE open AND "versionId" IS NOT NULL AND digest IS NOT NULL;

-- An Official Use draft waits for the daily job, which first makes its profile again.
INSERT INTO "Run" (job, subject, "requestedBy", "requestedAt", "notBefore", "followUps")
SELECT DISTINCT 'draft', subject, 'Upgrade', now() AT TIME ZONE 'UTC', now() AT TIME ZONE 'UTC', '{}'::int[]
FROM "Publication" p
WHERE open AND "versionId" IS NOT NULL AND digest IS NOT NULL AND classification = 'Confidential'
  AND NOT EXISTS (SELECT FROM "Run" r WHERE r.job = 'draft' AND r.subject = p.subject AND r.status = 'QUEUED');

-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "PublicationStatus" AS ENUM ('DRAFT', 'SIGNED_OFF', 'PUBLISHING', 'PUBLISHED', 'FAILED', 'WITHDRAWING', 'WITHDRAWN', 'REPLACED', 'DISCARDED');

-- CreateEnum
CREATE TYPE "RunStatus" AS ENUM ('QUEUED', 'RUNNING', 'SUCCEEDED', 'PARTIAL', 'FAILED');

-- CreateTable
CREATE TABLE "Survey" (
    "id" TEXT NOT NULL,
    "country" TEXT NOT NULL,
    "year" INTEGER NOT NULL,
    "yearEnd" INTEGER,
    "name" TEXT NOT NULL,
    "quarter" TEXT,
    "panel" BOOLEAN NOT NULL,
    "slotId" TEXT NOT NULL,
    "restricted" BOOLEAN NOT NULL DEFAULT false,
    "withheldReason" TEXT,

    CONSTRAINT "Survey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Version" (
    "id" TEXT NOT NULL,
    "surveyId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "master" INTEGER NOT NULL,
    "adaptation" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "discoveredAt" TIMESTAMP(3) NOT NULL,
    "missingSince" TIMESTAMP(3),
    "dismissedBy" TEXT,
    "filesToken" TEXT NOT NULL,
    "files" JSONB NOT NULL,
    "warnings" JSONB NOT NULL,
    "dataPath" TEXT,
    "dataToken" TEXT,
    "readToken" TEXT,
    "redo" TEXT,
    "error" TEXT,
    "currentId" TEXT,
    "programPath" TEXT,
    "changeNote" TEXT,
    "changeDate" TEXT,
    "suggestions" JSONB NOT NULL,
    "readmes" JSONB NOT NULL,
    "readmeDigest" TEXT NOT NULL,
    "wordingDigest" TEXT NOT NULL,
    "parsed" TEXT,
    "basis" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "readsConfidential" BOOLEAN NOT NULL,
    "returnedBy" TEXT,
    "returnedReason" TEXT,
    "returnedOn" TEXT,
    "standing" TEXT NOT NULL DEFAULT 'waiting',
    "standingNote" TEXT NOT NULL DEFAULT '',
    "classification" TEXT,
    "inInboxSince" TIMESTAMP(3),
    "groupKey" TEXT,

    CONSTRAINT "Version_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Revision" (
    "id" TEXT NOT NULL,
    "versionId" TEXT NOT NULL,
    "sha256" TEXT NOT NULL,
    "size" BIGINT NOT NULL,
    "ingestedAt" TIMESTAMP(3) NOT NULL,
    "tableVersion" INTEGER NOT NULL,
    "rows" INTEGER NOT NULL,
    "harmonization" TEXT,
    "householdLevel" BOOLEAN NOT NULL,
    "warnings" JSONB NOT NULL,
    "dictionaryDigest" TEXT NOT NULL,
    "losses" JSONB NOT NULL,
    "unknownColumns" TEXT[],
    "rowsOfOtherCountry" INTEGER NOT NULL,
    "rowsOfOtherYear" INTEGER NOT NULL,
    "classification" TEXT,
    "approvedBy" TEXT,
    "approvedAt" TIMESTAMP(3),
    "reason" TEXT,
    "acceptedLosses" JSONB NOT NULL DEFAULT '[]',
    "restricted" BOOLEAN NOT NULL DEFAULT false,
    "decided" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Revision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Profile" (
    "revisionId" TEXT NOT NULL,
    "variables" TEXT NOT NULL,
    "checks" TEXT NOT NULL,
    "indicators" JSONB NOT NULL,
    "covered" TEXT NOT NULL,
    "icls" TEXT,
    "isco" TEXT,
    "isic" TEXT,
    "iscoDepth" INTEGER,
    "isicDepth" INTEGER,
    "isicSections" BOOLEAN NOT NULL,

    CONSTRAINT "Profile_pkey" PRIMARY KEY ("revisionId")
);

-- CreateTable
CREATE TABLE "Waiver" (
    "revisionId" TEXT NOT NULL,
    "checkId" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "reason" TEXT NOT NULL,

    CONSTRAINT "Waiver_pkey" PRIMARY KEY ("revisionId","checkId")
);

-- CreateTable
CREATE TABLE "Person" (
    "name" TEXT NOT NULL,
    "identity" TEXT,

    CONSTRAINT "Person_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Assignment" (
    "item" TEXT NOT NULL,
    "owner" TEXT NOT NULL,

    CONSTRAINT "Assignment_pkey" PRIMARY KEY ("item")
);

-- CreateTable
CREATE TABLE "Slot" (
    "id" TEXT NOT NULL,
    "country" TEXT NOT NULL,
    "year" INTEGER NOT NULL,
    "quarter" TEXT,
    "decidedBy" TEXT,
    "decidedAt" TIMESTAMP(3),
    "reason" TEXT,
    "override" BOOLEAN NOT NULL DEFAULT false,
    "seen" TEXT[],
    "state" TEXT NOT NULL DEFAULT 'empty',
    "stateNote" TEXT NOT NULL DEFAULT '',
    "contested" BOOLEAN NOT NULL DEFAULT false,
    "marks" TEXT[],
    "inInboxSince" TIMESTAMP(3),

    CONSTRAINT "Slot_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StackEntry" (
    "stack" TEXT NOT NULL,
    "revisionId" TEXT NOT NULL,
    "tableVersion" INTEGER NOT NULL,
    "rows" INTEGER NOT NULL,

    CONSTRAINT "StackEntry_pkey" PRIMARY KEY ("stack","revisionId")
);

-- CreateTable
CREATE TABLE "Restriction" (
    "id" SERIAL NOT NULL,
    "surveyId" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "purgedAt" TIMESTAMP(3),

    CONSTRAINT "Restriction_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StrayFolder" (
    "path" TEXT NOT NULL,
    "code" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "since" TIMESTAMP(3) NOT NULL,
    "dismissedBy" TEXT,

    CONSTRAINT "StrayFolder_pkey" PRIMARY KEY ("path")
);

-- CreateTable
CREATE TABLE "Publication" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "versionId" TEXT,
    "revisionId" TEXT,
    "destination" TEXT NOT NULL,
    "idno" TEXT NOT NULL,
    "status" "PublicationStatus" NOT NULL DEFAULT 'DRAFT',
    "open" BOOLEAN NOT NULL DEFAULT true,
    "classification" TEXT NOT NULL,
    "recordDate" TEXT NOT NULL,
    "draftedBy" TEXT NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,
    "isAdopted" BOOLEAN NOT NULL DEFAULT false,
    "choices" JSONB NOT NULL,
    "digest" TEXT,
    "record" TEXT,
    "dictionary" TEXT,
    "accessPolicy" TEXT,
    "supersedes" JSONB NOT NULL DEFAULT '[]',
    "files" JSONB NOT NULL DEFAULT '[]',
    "leftOut" JSONB NOT NULL DEFAULT '[]',
    "planDigest" TEXT,
    "filesToken" TEXT,
    "problem" TEXT,
    "signedBy" TEXT,
    "signedAt" TIMESTAMP(3),
    "lapse" TEXT,
    "withMonthlyRun" BOOLEAN NOT NULL DEFAULT false,
    "isTaken" BOOLEAN NOT NULL DEFAULT false,
    "overwriteBy" TEXT,
    "sentAt" TIMESTAMP(3),
    "publishedBy" TEXT,
    "publishedAt" TIMESTAMP(3),
    "location" TEXT,
    "hasDrifted" BOOLEAN NOT NULL DEFAULT false,
    "withdrawnBy" TEXT,
    "withdrawnAt" TIMESTAMP(3),
    "withdrawReason" TEXT,

    CONSTRAINT "Publication_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Release" (
    "id" INTEGER NOT NULL,
    "stack" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "tableVersion" INTEGER,
    "allTableVersion" INTEGER,
    "dictionaryDigest" TEXT,
    "columns" JSONB NOT NULL DEFAULT '[]',
    "note" TEXT,
    "checkedAt" TIMESTAMP(3),
    "rebuildAskedBy" TEXT,
    "rebuilt" JSONB,

    CONSTRAINT "Release_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ReleaseEntry" (
    "releaseId" INTEGER NOT NULL,
    "version" TEXT NOT NULL,
    "slot" TEXT NOT NULL,
    "surveyId" TEXT,
    "revisionId" TEXT,
    "sha256" TEXT,
    "rows" INTEGER,
    "approver" TEXT,

    CONSTRAINT "ReleaseEntry_pkey" PRIMARY KEY ("releaseId","version")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" SERIAL NOT NULL,
    "job" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "status" "RunStatus" NOT NULL DEFAULT 'QUEUED',
    "requestedBy" TEXT NOT NULL,
    "requestedAt" TIMESTAMP(3) NOT NULL,
    "notBefore" TIMESTAMP(3) NOT NULL,
    "requests" INTEGER NOT NULL DEFAULT 1,
    "attempt" INTEGER NOT NULL DEFAULT 0,
    "startedAt" TIMESTAMP(3),
    "finishedAt" TIMESTAMP(3),
    "steps" JSONB NOT NULL DEFAULT '[]',
    "outcome" TEXT,
    "followUps" INTEGER[],
    "retryOfId" INTEGER,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RunEvent" (
    "id" SERIAL NOT NULL,
    "runId" INTEGER NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "level" TEXT NOT NULL,
    "subject" TEXT,
    "message" TEXT NOT NULL,

    CONSTRAINT "RunEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Lease" (
    "resource" TEXT NOT NULL,
    "runId" INTEGER NOT NULL,
    "holder" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Lease_pkey" PRIMARY KEY ("resource")
);

-- CreateTable
CREATE TABLE "Worker" (
    "id" TEXT NOT NULL,
    "seenAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Worker_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Note" (
    "owner" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "Note_pkey" PRIMARY KEY ("owner","key")
);

-- CreateTable
CREATE TABLE "MetadataRow" (
    "country" TEXT NOT NULL,
    "survey" TEXT NOT NULL,

    CONSTRAINT "MetadataRow_pkey" PRIMARY KEY ("country","survey")
);

-- CreateTable
CREATE TABLE "MetadataCell" (
    "country" TEXT NOT NULL,
    "survey" TEXT NOT NULL,
    "column" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "MetadataCell_pkey" PRIMARY KEY ("country","survey","column")
);

-- CreateTable
CREATE TABLE "MetadataColumn" (
    "name" TEXT NOT NULL,
    "position" SERIAL NOT NULL,

    CONSTRAINT "MetadataColumn_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "AuditEvent" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "actor" TEXT NOT NULL,
    "runId" INTEGER,
    "type" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "surveyId" TEXT,
    "summary" TEXT NOT NULL,
    "reason" TEXT,
    "details" JSONB NOT NULL,

    CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignInLink" (
    "tokenHash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "SignInLink_pkey" PRIMARY KEY ("tokenHash")
);

-- CreateIndex
CREATE INDEX "Survey_country_year_idx" ON "Survey"("country", "year");

-- CreateIndex
CREATE INDEX "Survey_country_name_idx" ON "Survey"("country", "name");

-- CreateIndex
CREATE INDEX "Survey_slotId_idx" ON "Survey"("slotId");

-- CreateIndex
CREATE UNIQUE INDEX "Version_name_key" ON "Version"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Version_currentId_key" ON "Version"("currentId");

-- CreateIndex
CREATE INDEX "Version_surveyId_master_adaptation_idx" ON "Version"("surveyId", "master", "adaptation");

-- CreateIndex
CREATE INDEX "Version_standing_idx" ON "Version"("standing");

-- CreateIndex
CREATE INDEX "Version_groupKey_idx" ON "Version"("groupKey");

-- CreateIndex
CREATE INDEX "Version_inInboxSince_idx" ON "Version"("inInboxSince");

-- CreateIndex
CREATE INDEX "Version_missingSince_idx" ON "Version"("missingSince");

-- CreateIndex
CREATE INDEX "Revision_versionId_idx" ON "Revision"("versionId");

-- CreateIndex
CREATE UNIQUE INDEX "Person_identity_key" ON "Person"("identity");

-- CreateIndex
CREATE INDEX "Slot_country_year_idx" ON "Slot"("country", "year");

-- CreateIndex
CREATE INDEX "Slot_inInboxSince_idx" ON "Slot"("inInboxSince");

-- CreateIndex
CREATE INDEX "StackEntry_revisionId_idx" ON "StackEntry"("revisionId");

-- CreateIndex
CREATE INDEX "Restriction_surveyId_idx" ON "Restriction"("surveyId");

-- CreateIndex
CREATE INDEX "Publication_versionId_idx" ON "Publication"("versionId");

-- CreateIndex
CREATE INDEX "Publication_subject_idx" ON "Publication"("subject");

-- CreateIndex
CREATE INDEX "Publication_idno_idx" ON "Publication"("idno");

-- CreateIndex
CREATE INDEX "Publication_status_idx" ON "Publication"("status");

-- CreateIndex
CREATE INDEX "ReleaseEntry_surveyId_idx" ON "ReleaseEntry"("surveyId");

-- CreateIndex
CREATE INDEX "Run_job_subject_id_idx" ON "Run"("job", "subject", "id");

-- CreateIndex
CREATE INDEX "Run_status_idx" ON "Run"("status");

-- CreateIndex
CREATE INDEX "RunEvent_runId_id_idx" ON "RunEvent"("runId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Lease_runId_key" ON "Lease"("runId");

-- CreateIndex
CREATE INDEX "AuditEvent_subject_id_idx" ON "AuditEvent"("subject", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_surveyId_id_idx" ON "AuditEvent"("surveyId", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_type_id_idx" ON "AuditEvent"("type", "id");

-- AddForeignKey
ALTER TABLE "Survey" ADD CONSTRAINT "Survey_slotId_fkey" FOREIGN KEY ("slotId") REFERENCES "Slot"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Version" ADD CONSTRAINT "Version_surveyId_fkey" FOREIGN KEY ("surveyId") REFERENCES "Survey"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Version" ADD CONSTRAINT "Version_currentId_fkey" FOREIGN KEY ("currentId") REFERENCES "Revision"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Revision" ADD CONSTRAINT "Revision_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "Version"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Profile" ADD CONSTRAINT "Profile_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Waiver" ADD CONSTRAINT "Waiver_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StackEntry" ADD CONSTRAINT "StackEntry_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Restriction" ADD CONSTRAINT "Restriction_surveyId_fkey" FOREIGN KEY ("surveyId") REFERENCES "Survey"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Publication" ADD CONSTRAINT "Publication_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "Version"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Publication" ADD CONSTRAINT "Publication_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Release" ADD CONSTRAINT "Release_id_fkey" FOREIGN KEY ("id") REFERENCES "Publication"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReleaseEntry" ADD CONSTRAINT "ReleaseEntry_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES "Release"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReleaseEntry" ADD CONSTRAINT "ReleaseEntry_surveyId_fkey" FOREIGN KEY ("surveyId") REFERENCES "Survey"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReleaseEntry" ADD CONSTRAINT "ReleaseEntry_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RunEvent" ADD CONSTRAINT "RunEvent_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lease" ADD CONSTRAINT "Lease_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MetadataCell" ADD CONSTRAINT "MetadataCell_country_survey_fkey" FOREIGN KEY ("country", "survey") REFERENCES "MetadataRow"("country", "survey") ON DELETE CASCADE ON UPDATE CASCADE;

-- Audit events are never edited.
CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'Audit events cannot be changed or deleted.';
END $$;

CREATE TRIGGER audit_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "AuditEvent"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_audit_change();

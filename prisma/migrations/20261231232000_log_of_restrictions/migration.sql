-- Three flags and a row for each restricted survey become one log. This is the only place that orders it by the clock.

CREATE TEMP TABLE entry (
  id integer, kind text NOT NULL DEFAULT 'restriction', country text, series text, "surveyId" text, cause text, by text,
  at timestamp(3), "oldId" integer, "isNew" boolean NOT NULL DEFAULT false, "isPurged" boolean NOT NULL DEFAULT true
);

INSERT INTO entry (country, "surveyId", cause, by, at, "oldId", "isPurged")
SELECT s.country, s.id, r.cause, r.by, r.at, r.id, r."purgedAt" IS NOT NULL
FROM "Restriction" r JOIN "Survey" s ON s.id = r."surveyId";

-- A series' or a country's restriction was in force for as long as one of its surveys had not been reopened.
INSERT INTO entry (country, series, cause, by, at)
SELECT DISTINCT s.country, CASE WHEN r.scope = 'series' THEN s.name END, r.cause, r.by, r.at
FROM "Restriction" r JOIN "Survey" s ON s.id = r."surveyId" WHERE r.scope <> 'survey' AND s.restricted;

-- A survey that arrived under one of those had only the flag.
INSERT INTO entry (country, "surveyId", cause, by, at, "oldId")
SELECT s.country, s.id, 'It arrived while its series or its country was restricted.', 'Daily job', min(v."discoveredAt"), 0
FROM "Survey" s JOIN "Version" v ON v."surveyId" = s.id
WHERE NOT EXISTS (SELECT FROM "Restriction" r WHERE r."surveyId" = s.id)
GROUP BY s.id HAVING s.restricted OR bool_or(v.restricted);

CREATE TEMP TABLE opened AS
SELECT s.country, s.panel, s.name AS series, v."surveyId", v.id, v.name, v."readmeDigest", r.sha256, r."approvedAt"
FROM "Revision" r JOIN "Version" v ON v.id = r."versionId" JOIN "Survey" s ON s.id = v."surveyId"
WHERE r.classification = 'Official Use' AND NOT r.restricted;

-- Three things now restrict that did not. The earlier text of a README was not kept, so any change to it counts.
CREATE TEMP TABLE reworded AS
SELECT o.country, o."surveyId", o.id, o.name, max(greatest(changed.at, o."approvedAt" + interval '1 ms')) AS at
FROM opened o
JOIN "AuditEvent" approval ON approval."surveyId" = o."surveyId" AND approval.type = 'version.approved'
  AND approval.at = o."approvedAt" AND approval.details->>'sha256' = o.sha256
LEFT JOIN "AuditEvent" changed ON changed."surveyId" = o."surveyId" AND changed.type = 'version.evidence-changed'
  AND changed.details->>'after' = o."readmeDigest"
WHERE approval.details->>'readmeDigest' <> o."readmeDigest"
GROUP BY o.country, o."surveyId", o.id, o.name;

INSERT INTO entry (country, "surveyId", cause, by, at, "isNew", "isPurged")
SELECT country, "surveyId", 'The READMEs of ' || name || ' changed after its approval.', 'Upgrade', at, true, false FROM reworded;

-- Nobody who approved a panel was shown the restriction of its series.
INSERT INTO entry (country, "surveyId", cause, by, at, "isNew")
SELECT o.country, o."surveyId", e.cause, e.by, max(o."approvedAt") + interval '1 ms', true
FROM opened o JOIN entry e ON e.country = o.country AND e.series <> o.series AND e.at < o."approvedAt"
WHERE o.panel AND regexp_split_to_array(o.series, '[-_]') @> regexp_split_to_array(e.series, '[-_]')
GROUP BY o.country, o."surveyId", e.cause, e.by;

INSERT INTO entry (country, "surveyId", cause, by, at, "isNew", "isPurged")
SELECT DISTINCT o.country, o."surveyId", e.subject || ' was classified as Confidential.', e.actor, e.at, true, false
FROM opened o JOIN "AuditEvent" e ON e."surveyId" = o."surveyId" AND e.type = 'version.approved' AND e.at > o."approvedAt"
WHERE e.details->>'classification' = 'Confidential' AND e.details->>'before' IS NOT NULL;

INSERT INTO entry (kind, country, "surveyId", cause, by, at, "isNew", "isPurged")
SELECT DISTINCT ON (s.id) 'withholding', s.country, s.id, s."withheldReason", coalesce(e.actor, 'Upgrade'), coalesce(e.at, 'epoch'), true, false
FROM "Survey" s LEFT JOIN "AuditEvent" e ON e."surveyId" = s.id AND e.type = 'survey.withheld'
WHERE s."withheldReason" IS NOT NULL ORDER BY s.id, e.id DESC;

UPDATE entry SET id = numbered.id FROM (
  SELECT ctid, row_number() OVER (ORDER BY kind = 'withholding', at, "oldId" NULLS FIRST, "surveyId") AS id FROM entry
) numbered WHERE entry.ctid = numbered.ctid;

DROP TABLE "Restriction";
CREATE TABLE "Restriction" (
    "id" SERIAL NOT NULL,
    "kind" TEXT NOT NULL,
    "country" TEXT NOT NULL,
    "series" TEXT,
    "surveyId" TEXT,
    "cause" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "follows" INTEGER,

    CONSTRAINT "Restriction_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "Restriction_country_idx" ON "Restriction"("country");
CREATE INDEX "Revision_sha256_idx" ON "Revision"("sha256");

INSERT INTO "Restriction" (id, kind, country, series, "surveyId", cause, by, at)
SELECT id, kind, country, series, "surveyId", cause, by, at FROM entry;
SELECT setval(pg_get_serial_sequence('"Restriction"', 'id'), max(id)) FROM entry;

INSERT INTO "Restriction" (kind, country, "surveyId", cause, by, at, follows)
SELECT 'end', e.country, e."surveyId", 'A version was approved as Official Use.', 'Upgrade', now(), e.id
FROM entry e JOIN "Survey" s ON s.id = e."surveyId" WHERE NOT e."isNew" AND NOT s.restricted ORDER BY e.id;

INSERT INTO "Setting" (key, value)
SELECT 'purged-through', to_jsonb(coalesce(min(id) FILTER (WHERE NOT "isPurged") - 1, max(id))) FROM entry HAVING count(*) > 0;

ALTER TABLE "Survey" ADD COLUMN "lastRestriction" INTEGER NOT NULL DEFAULT 0;
ALTER TABLE "Version"
  ADD COLUMN "hasNewWording" BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN "approvedReadmes" JSONB NOT NULL DEFAULT '[]',
  ADD COLUMN "arrivedAfter" INTEGER NOT NULL DEFAULT 0,
  ADD COLUMN "isClosed" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "Revision"
  ADD COLUMN "approvedAfter" INTEGER NOT NULL DEFAULT 0,
  ADD COLUMN "isClosed" BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN "isLost" BOOLEAN NOT NULL DEFAULT false;

UPDATE "Version" SET "hasNewWording" = true, "approvedReadmes" = '[{
  "path": "", "sha256": "", "text": "[The text that was approved was not kept.]",
  "reading": { "classification": null, "basis": "unrecognised", "rule": "", "marks": [] } }]'
WHERE id IN (SELECT id FROM reworded);

UPDATE "Survey" s SET "lastRestriction" = own.id
FROM (SELECT "surveyId", max(id) AS id FROM entry WHERE NOT "isNew" GROUP BY 1) own WHERE own."surveyId" = s.id;

-- Where two machines' clocks disagree with a flag, the flag decides.
UPDATE "Revision" r SET "approvedAfter" = CASE
    WHEN r.restricted THEN least(by_clock.id, s."lastRestriction" - 1)
    ELSE greatest(by_clock.id, s."lastRestriction") END
FROM "Version" v, "Survey" s, "Revision" own, LATERAL (
  SELECT coalesce(max(id), 0) AS id FROM entry WHERE kind = 'restriction' AND at < own."approvedAt"
) by_clock
WHERE own.id = r.id AND v.id = r."versionId" AND s.id = v."surveyId" AND r."approvedAt" IS NOT NULL;

UPDATE "Version" v SET "isClosed" = v.restricted OR s.restricted
  OR EXISTS (SELECT FROM "Revision" r WHERE r."versionId" = v.id AND (r.restricted OR r.classification = 'Confidential'))
FROM "Survey" s WHERE s.id = v."surveyId";
UPDATE "Revision" r SET "isClosed" = r.restricted OR coalesce(r.classification = 'Confidential', v."isClosed")
FROM "Version" v WHERE v.id = r."versionId";
UPDATE "Version" SET "arrivedAfter" = (SELECT coalesce(max(id), 0) FROM "Restriction") WHERE NOT "isClosed";

-- A restore that was not finished keeps what it had read from the database that it replaced.
UPDATE "Setting" SET value = jsonb_set(value, '{traces,log}', (
  SELECT coalesce(jsonb_agg(jsonb_build_object(
    'kind', kind, 'country', upper(left("surveyId", 3)), 'cause', cause, 'by', 'Restore', 'at', at,
    'series', CASE WHEN scope = 'series' THEN name END,
    'surveyId', CASE WHEN scope = 'survey' OR scope = 'series' AND name IS NULL THEN "surveyId" END)), '[]')
  FROM (
    SELECT 'restriction' AS kind, * FROM jsonb_to_recordset(value #> '{traces,restrictions}') t ("surveyId" text, scope text, cause text, at text)
    UNION ALL
    SELECT 'withholding', "surveyId", 'survey', reason, value->>'madeAt'
    FROM jsonb_to_recordset(value #> '{traces,withheld}') t ("surveyId" text, reason text)
  ) traced LEFT JOIN (SELECT id, name FROM "Survey") s ON s.id = "surveyId"))
WHERE key = 'restore';

ALTER TABLE "Survey" DROP COLUMN "restricted";
ALTER TABLE "Version" DROP COLUMN "restricted";
ALTER TABLE "Revision" DROP COLUMN "restricted";
DROP TABLE entry, opened, reworded;

CREATE FUNCTION refuse_restriction_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'The log of restrictions cannot be changed or deleted.';
END $$;

CREATE TRIGGER restrictions_are_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "Restriction"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_restriction_change();

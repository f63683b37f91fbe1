-- Profiles were stored with figures of fewer than 10 people. A revision's file may be gone, so each profile keeps only
-- what it can itself show to be safe. The daily job then makes those of current revisions again.

-- Counts of rows are counts of people only where nobody has two rows.
CREATE TEMPORARY TABLE one_row_each AS
SELECT r.id, r."unknownColumns"
FROM "Profile" p
JOIN "Revision" r ON r.id = p."revisionId"
JOIN "Version" v ON v.id = r."versionId"
JOIN "Survey" s ON s.id = v."surveyId"
WHERE NOT s.panel AND p.checks::jsonb @> '[{"id": "pid-unique", "status": "passed"}]';

UPDATE "Profile" p SET
  variables = (
    SELECT coalesce(jsonb_agg(
      variable || '{"percentiles": null, "pooled": 0}' || CASE
        -- Where every value is common, so are the extremes, and the mean follows from the list.
        WHEN NOT variable->>'name' = ANY (known."unknownColumns")
          AND jsonb_typeof(variable->'frequencies') = 'array'
          AND NOT variable @? '$.frequencies[*] ? (@.count < 10)'
        THEN '{}'::jsonb
        ELSE '{"min": null, "max": null, "mean": null, "frequencies": null}'
      END ORDER BY place), '[]')
    FROM jsonb_array_elements(p.variables::jsonb) WITH ORDINALITY AS listed (variable, place)
    LEFT JOIN one_row_each known ON known.id = p."revisionId"
  )::text,
  -- The sizes of the groups behind rates, shares and wages were not kept. Results stay, and so do their waivers.
  indicators = (SELECT jsonb_object_agg(name, 'null'::jsonb) FROM jsonb_object_keys(p.indicators) AS name),
  checks = (
    SELECT coalesce(jsonb_agg(
      result || CASE
        WHEN result->>'status' = 'not-checked' OR result->>'rowsAffected' IS NOT NULL OR result->>'id' IN (
          'file-name', 'required-variables', 'absent-variables', 'unknown-variables', 'storage-kind', 'empty-variables',
          'survey-constants', 'single-valued-variables', 'isic-version', 'isco-version')
        THEN '{}'::jsonb
        ELSE '{"observed": "Its figures are hidden until the file is profiled again."}'
      END ORDER BY place), '[]')
    FROM jsonb_array_elements(p.checks::jsonb) WITH ORDINALITY AS listed (result, place)
  )::text;

DROP TABLE one_row_each;

-- An edition stays only if it is still among the listed values.
UPDATE "Profile" SET
  icls = CASE WHEN jsonb_path_exists(variables::jsonb, '$[*].frequencies[*] ? (@.value == $v)', jsonb_build_object('v', icls)) THEN icls END,
  isco = CASE WHEN jsonb_path_exists(variables::jsonb, '$[*].frequencies[*] ? (@.value == $v)', jsonb_build_object('v', isco)) THEN isco END,
  isic = CASE WHEN jsonb_path_exists(variables::jsonb, '$[*].frequencies[*] ? (@.value == $v)', jsonb_build_object('v', isic)) THEN isic END;

UPDATE "Version" SET redo = 'profile' WHERE redo IS NULL AND "currentId" IS NOT NULL;

-- Drafts that were described from those profiles lose their sign-off. A Confidential one has no figures.
CREATE TEMPORARY TABLE outdated AS
SELECT id, name, subject, "versionId", digest, destination, "signedBy", "sentAt",
  'Its data dictionary could show what fewer than 10 people have.' AS why, now() AT TIME ZONE 'UTC' AS at
FROM "Publication"
WHERE open AND classification = 'Official Use' AND dictionary IS NOT NULL
  AND status IN ('DRAFT', 'SIGNED_OFF', 'PUBLISHING', 'FAILED');

INSERT INTO "AuditEvent" (at, actor, type, subject, "surveyId", summary, reason, details)
SELECT at, 'Upgrade', 'publication.sign-off-lapsed', name, split_part("versionId", '/', 1),
  format('voided the sign-off of %s by %s', name, "signedBy"), why,
  jsonb_build_object('publication', id, 'digest', digest, 'destination', destination)
FROM outdated WHERE "signedBy" IS NOT NULL ORDER BY id;

UPDATE "Publication" p SET
  lapse = coalesce('The sign-off by ' || o."signedBy" || ' lapsed. ' || o.why, p.lapse),
  "signedBy" = NULL, "signedAt" = NULL, "withMonthlyRun" = false, "isTaken" = false, "overwriteBy" = NULL
FROM outdated o WHERE o.id = p.id;

-- The daily job has an emptied draft prepared again, once it has made the profiles. For a release, that takes a new pin.
UPDATE "Publication" p SET
  status = 'DRAFT', digest = NULL, record = NULL, dictionary = NULL, "planDigest" = NULL, "filesToken" = NULL,
  problem = NULL, files = '[]', "leftOut" = '[]', supersedes = '[]'
FROM outdated o WHERE o.id = p.id AND o."sentAt" IS NULL;

UPDATE "Release" r SET "tableVersion" = NULL, "allTableVersion" = NULL, "checkedAt" = NULL
FROM outdated o WHERE o.id = r.id AND o."sentAt" IS NULL;

DELETE FROM "ReleaseEntry" e USING outdated o WHERE o.id = e."releaseId" AND o."sentAt" IS NULL;

-- One that was partly sent stays on record as it was, and the catalog must not go on to make it live.
UPDATE "Publication" p SET open = false, status = 'FAILED', problem = o.why
FROM outdated o WHERE o.id = p.id AND o."sentAt" IS NOT NULL;

INSERT INTO "Run" (job, subject, "requestedBy", "requestedAt", "notBefore", "followUps")
SELECT DISTINCT 'withdraw', subject, 'Upgrade', at, at, '{}'::integer[] FROM outdated WHERE "sentAt" IS NOT NULL;

DROP TABLE outdated;

UPDATE "Publication" SET dictionary = NULL
WHERE status = 'DISCARDED' AND "sentAt" IS NULL OR status IN ('WITHDRAWN', 'REPLACED') AND classification = 'Official Use';

-- A restore adopts studies too, and only the audit trail tells the two apart.
INSERT INTO "Note" (owner, key, value)
SELECT DISTINCT 'predecessor', p.subject, 'true'
FROM "Publication" p JOIN "AuditEvent" e ON e.details->>'publication' = p.id::text
WHERE p."isAdopted" AND e.type = 'publication.adopted' AND e.summary LIKE 'took over %'
ON CONFLICT DO NOTHING;

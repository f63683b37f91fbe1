-- Each schedule is followed from the first run, or from when an admin last changed it. A time since then that no run
-- answered is caught up. A database with no runs gets no row, since a restore fills its tables after this.
INSERT INTO "Setting" (key, value)
SELECT 'schedules-followed', jsonb_object_agg(name, to_char(
  greatest(first_run.at, (SELECT max(at) FROM "AuditEvent" WHERE type = 'schedule.changed' AND subject = name)),
  'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'))
FROM unnest(ARRAY['daily-job', 'monthly-links', 'monthly-surveys', 'monthly-releases']) AS name,
  (SELECT min("requestedAt") AS at FROM "Run") first_run
WHERE first_run.at IS NOT NULL
HAVING count(*) > 0;

-- The schema that kept the timers. It stays if another program has queues in it.
DO $$
BEGIN
  IF has_table_privilege(
    (SELECT oid FROM pg_class WHERE relname = 'queue' AND relnamespace = to_regnamespace('pgboss')), 'SELECT'
  ) THEN
    IF (SELECT bool_or(name = 'daily-job') AND bool_and(name IN (
      'daily-job', 'monthly-links', 'monthly-surveys', 'monthly-releases', '__pgboss__send-it'
    )) FROM pgboss.queue) THEN
      DROP SCHEMA pgboss CASCADE;
    END IF;
  END IF;
END $$;

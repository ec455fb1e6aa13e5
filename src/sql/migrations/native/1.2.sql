ALTER TABLE idgen_catalog.gapless_count ADD dated_at timestamptz, ADD skipped int8multirange;
UPDATE idgen_catalog.gapless_count SET dated_at = '-infinity', skipped = '{}';
ALTER TABLE idgen_catalog.gapless_count ALTER dated_at SET NOT NULL, ALTER dated_at SET DEFAULT '-infinity',
  ALTER skipped SET NOT NULL, ALTER skipped SET DEFAULT '{}';

-- A script's GRANT would make the schema's whole list its initial one, which pg_dump leaves out.
UPDATE pg_namespace SET nspacl = nspacl || makeaclitem(0, nspowner, 'USAGE', false)
 WHERE nspname = 'idgen_catalog' AND NOT has_schema_privilege('public', oid, 'USAGE');
UPDATE pg_init_privs SET initprivs = initprivs || makeaclitem(0, nspowner, 'USAGE', false) FROM pg_namespace n
 WHERE (classoid, objoid, nspname) = (n.tableoid, n.oid, 'idgen_catalog');

-- Version 1.0 parked sessions in the table of frontiers, and 1.1 left them there.
DO $$ BEGIN
  IF EXISTS (SELECT FROM idgen_catalog.session WHERE state <> 'f') THEN
    -- A connection with an earlier library could be claiming one.
    LOCK idgen_catalog.session IN SHARE ROW EXCLUSIVE MODE;
    ALTER TABLE idgen_catalog.parked DISABLE TRIGGER discard_echo;
    -- parked_by must be the new rows' xmin, also in a savepoint. The extension's row has just got it.
    WITH old AS (DELETE FROM idgen_catalog.session WHERE state <> 'f' RETURNING *)
    INSERT INTO idgen_catalog.parked
    SELECT session, next_counter, since, system_id, database, timeline, gen_random_uuid(), e.xmin, false
      FROM old, pg_extension e WHERE state = 'p' AND extname = 'idgen';
    ALTER TABLE idgen_catalog.parked ENABLE ALWAYS TRIGGER discard_echo;
  END IF;
END $$;

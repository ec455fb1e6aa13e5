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

-- PUBLIC gets the functions and views that were closed, which now ask for their caller's rights. Again
-- with no GRANT. Those that a user had opened are noted for 1.2.after.sql.
DO $$
DECLARE
  closed record;
  opened name[] := '{}';
BEGIN
  FOR closed IN
    SELECT m.*, makeaclitem(0, (SELECT grantor FROM aclexplode(initprivs) LIMIT 1),
                            CASE kind WHEN 'VIEW' THEN 'SELECT' ELSE 'EXECUTE' END, false) AS for_all
      FROM idgen_catalog.member m JOIN pg_init_privs ON (classoid, objoid, objsubid) = (catalog, m.oid, 0)
     WHERE NOT is_internal AND 0 NOT IN (SELECT grantee FROM aclexplode(initprivs))
  LOOP
    opened := opened || ARRAY(SELECT closed.name FROM aclexplode(closed.privileges) WHERE grantee = 0);
    UPDATE pg_init_privs SET initprivs = initprivs || closed.for_all WHERE (classoid, objoid) = (closed.catalog, closed.oid);
    CONTINUE WHEN closed.privileges @> closed.for_all;
    UPDATE pg_proc SET proacl = proacl || closed.for_all WHERE (tableoid, oid) = (closed.catalog, closed.oid);
    UPDATE pg_class SET relacl = relacl || closed.for_all WHERE (tableoid, oid) = (closed.catalog, closed.oid);
  END LOOP;
  PERFORM set_config('idgen.opened', opened::text, true);
END $$;

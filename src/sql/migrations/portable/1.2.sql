-- The table of node numbers gets the native edition's columns. So far only the end of the sessions
-- told which number was the latest.
ALTER TABLE idgen_catalog.node ADD CHECK (node BETWEEN 0 AND 1023), ADD since timestamptz;
UPDATE idgen_catalog.node SET since = CASE (node + 1) * 1679616
  WHEN (SELECT last_value FROM idgen_catalog.session_end) THEN now() ELSE 'epoch' END;
ALTER TABLE idgen_catalog.node ALTER since SET NOT NULL, ALTER since SET DEFAULT now();

ALTER TABLE idgen_catalog.gapless_series SET (fillfactor = 50);
ALTER TABLE idgen_catalog.gapless_count SET (fillfactor = 50), DROP CONSTRAINT gapless_count_pkey,
  ADD dated_at timestamptz, ADD skipped int8multirange, ADD turn bigint;
UPDATE idgen_catalog.gapless_count SET dated_at = '-infinity', skipped = '{}', turn = 0;
ALTER TABLE idgen_catalog.gapless_count ALTER dated_at SET NOT NULL, ALTER dated_at SET DEFAULT '-infinity',
  ALTER skipped SET NOT NULL, ALTER skipped SET DEFAULT '{}', ALTER turn SET DEFAULT 0,
  ADD PRIMARY KEY (series, period, turn);

-- These come back with other arguments or results.
DROP FUNCTION idgen_catalog.counts_of, idgen_catalog.kept_length, idgen_catalog.require_free_column,
  idgen_catalog.begin_period, idgen_catalog.last_serial;

-- These get another type of argument. 1.2.after.sql goes on with them.
DO $$
DECLARE
  old regprocedure;
BEGIN
  FOR old IN SELECT DISTINCT objid FROM pg_depend JOIN pg_proc used ON used.oid = refobjid
              WHERE classid = 'pg_proc'::regclass AND pronamespace = 'idgen_catalog'::regnamespace AND objid IN (
                to_regprocedure('@extschema@.idgen_make(bigint, bigint, text)'), to_regprocedure('@extschema@.idgen_try(text)'),
                to_regprocedure('@extschema@.idgen_unmask(text, text)'),
                CASE WHEN to_regtype('@extschema@.idgen') IS NOT NULL THEN to_regprocedure('@extschema@.idgen_find(@extschema@.idgen)') END)
  LOOP
    EXECUTE format('ALTER FUNCTION %s SET SCHEMA idgen_catalog', old);
  END LOOP;
END $$;

-- PUBLIC gets the functions and views that were closed, which now ask for their caller's rights. Those
-- that a user had opened are noted for 1.2.after.sql.
DO $$
DECLARE
  closed idgen_catalog.member;
  opened name[] := '{}';
BEGIN
  FOR closed IN SELECT * FROM idgen_catalog.member
                 WHERE (NOT is_internal OR name = 'idgen_unmask')
                   AND 'pg_database_owner'::regrole IN (SELECT grantee FROM aclexplode(privileges))
  LOOP
    opened := opened || ARRAY(SELECT closed.name FROM aclexplode(closed.privileges) WHERE grantee = 0);
    EXECUTE format('GRANT %s %s TO PUBLIC', CASE closed.kind WHEN 'VIEW' THEN 'SELECT ON' ELSE 'EXECUTE ON FUNCTION' END,
                   closed.identity);
  END LOOP;
  PERFORM set_config('idgen.opened', opened::text, true);
END $$;

-- Every transaction that draws has read the table of nodes, so none is left by now. With its new file, a
-- sequence changes only as the update commits.
DO $$
DECLARE
  frontier constant bigint := (SELECT last_value FROM idgen_catalog.frontier);
  retired_below constant bigint := (SELECT last_value FROM idgen_catalog.retired_below);
BEGIN
  ALTER SEQUENCE idgen_catalog.frontier RESTART;
  ALTER SEQUENCE idgen_catalog.retired_below RESTART;
  PERFORM setval('idgen_catalog.frontier', least(frontier, 2176782336) * 4000000000),
          setval('idgen_catalog.retired_below', least(retired_below, 2176782336) * 4000000000);
END $$;
GRANT UPDATE ON idgen_catalog.flush TO PUBLIC;

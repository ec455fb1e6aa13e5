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

-- PUBLIC gets the functions and views that were closed, which now ask for their caller's rights. Those
-- that a user had opened are noted for 1.2.after.sql.
DO $$
DECLARE
  closed idgen_catalog.member;
  opened name[] := '{}';
BEGIN
  FOR closed IN SELECT * FROM idgen_catalog.member
                 WHERE NOT is_internal AND 'pg_database_owner'::regrole IN (SELECT grantee FROM aclexplode(privileges))
  LOOP
    opened := opened || ARRAY(SELECT closed.name FROM aclexplode(closed.privileges) WHERE grantee = 0);
    EXECUTE format('GRANT %s %s TO PUBLIC', CASE closed.kind WHEN 'VIEW' THEN 'SELECT ON' ELSE 'EXECUTE ON FUNCTION' END,
                   closed.identity);
  END LOOP;
  PERFORM set_config('idgen.opened', opened::text, true);
END $$;

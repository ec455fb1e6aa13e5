-- A number at or below its series' count may be in a table already. One scan at the end of a statement
-- checks all that it has brought or dated anew, whose counts are from `lowest` to `highest`.
CREATE OR REPLACE FUNCTION idgen_catalog.check_brought(
    of_table regclass, stem text, only_series text, lowest bigint, highest bigint, example text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  sources constant idgen_catalog.setup[] := ARRAY(SELECT source FROM idgen_catalog.sources_of(stem) source);
  is_in_order constant boolean := (idgen_catalog.setup_of(of_table, stem)).in_order;
  fault record;
BEGIN
  IF sources = '{}' THEN
    PERFORM idgen_catalog.refuse_row('stale', of_table, NULL);
  END IF;
  -- Planning a query on another owner's table could run that role's code.
  IF (SELECT count(DISTINCT relowner) > 1 OR bool_or(row_security_active(tbl) OR NOT has_table_privilege(tbl, 'SELECT'))
        FROM unnest(sources) JOIN pg_class c ON c.oid = tbl) THEN
    PERFORM idgen_catalog.refuse_row('hidden', of_table, example);
  END IF;
  EXECUTE format($q$
    SELECT * FROM (
      SELECT number, is_own AND serial[2] BETWEEN $1 AND $2 AS is_brought,
             CASE WHEN serial IN (lag(serial) OVER w, lead(serial) OVER w) THEN 'duplicate'
                  WHEN at < lag(at) OVER dated OR at > lead(at) OVER dated THEN 'order' END AS problem
        FROM (%s) numbers WHERE serial[2] BETWEEN $1 AND $2 OR $3 AND serial IS NOT NULL
      WINDOW w AS (PARTITION BY series, serial[1] ORDER BY serial[2]),
             dated AS (PARTITION BY series, serial[1], at IS NULL ORDER BY serial[2])) judged
     WHERE is_brought AND problem IS NOT NULL ORDER BY problem, number LIMIT 1$q$, (
    SELECT string_agg(idgen_catalog.rows_sql(
             source, false, is_in_order, only_series,
             CASE WHEN is_in_order OR lowest < highest THEN 'true' ELSE format(
               'strpos(new.%I::text COLLATE "C", %L) > 0', source.col, lowest) END,
             -- A foreign row does not say who wrote it.
             CASE WHEN EXISTS (SELECT FROM idgen_catalog.family_of(source.tbl) f JOIN pg_foreign_table ON ftrelid = f.tbl)
               THEN 'true' ELSE 'age(new.xmin) <= 0' END), ' UNION ALL ') FROM unnest(sources) source))
    INTO fault USING lowest, highest, is_in_order;
  IF fault.problem IS NOT NULL THEN
    PERFORM idgen_catalog.refuse_row(fault.problem, of_table, fault.number);
  END IF;
END $$;

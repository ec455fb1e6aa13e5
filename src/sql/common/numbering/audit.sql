-- idgen_audit and idgen_holes. One query reads the counts and the rows, so they are of one moment.

-- Of a row's date, or NULL if no number could bear that.
CREATE OR REPLACE FUNCTION idgen_catalog.period_at(f idgen_catalog.format, zone text, at numeric, is_on_calendar boolean)
  RETURNS bigint
  LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.period_of(f, idgen_catalog.date_for(f, zone, ROW(floor(at * 1000), is_on_calendar)));
EXCEPTION WHEN datetime_field_overflow THEN
  RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.findings_in(
    setup idgen_catalog.setup, sources idgen_catalog.setup[], only_series text, only_holes boolean)
  RETURNS SETOF idgen_catalog.finding
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  numbers constant text := (
    SELECT string_agg(format(
             'SELECT series, number, serial[1] AS period, serial[2] AS count, is_due, at, %s AS due_in FROM %s r',
             CASE WHEN source.dated_by IS NULL OR only_holes THEN 'NULL::bigint' ELSE format(
               'CASE WHEN (is_due OR serial IS NOT NULL) AND at IS NOT NULL THEN coalesce(idgen_catalog.period_at('
               'idgen_catalog.read_row_format(%L), %L, at, %L), -1) END',
               source.format, source.zone, idgen_catalog.is_on_calendar(source.tbl, source.dated_by)) END,
             idgen_catalog.rows_sql(source, NOT only_holes, NOT only_holes, only_series)), ' UNION ALL ')
      FROM unnest(sources) source);
  others constant text := $q$
    UNION ALL
    SELECT 'duplicate', series, period, count, count, min(number) FROM numbers
     WHERE count IS NOT NULL GROUP BY series, period, count HAVING count(*) > 1
    UNION ALL
    SELECT 'out of order', series, period, count, count, number
      FROM (SELECT *, max(at) OVER (PARTITION BY series, period ORDER BY count
                                    RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS latest
              FROM numbers WHERE count IS NOT NULL AND at IS NOT NULL) dated WHERE at < latest
    UNION ALL
    SELECT 'wrong period', series, period, count, count, number FROM numbers WHERE period <> 0 AND period <> due_in
    UNION ALL
    SELECT CASE WHEN idgen_catalog.is_blank(number) THEN 'unnumbered' ELSE 'unmatched' END, series,
           nullif(due_in, -1), NULL, NULL, CASE WHEN NOT idgen_catalog.is_blank(number) THEN number END
      FROM numbers WHERE is_due AND count IS NULL$q$;
BEGIN
  RETURN QUERY EXECUTE format($q$
    WITH numbers AS (%s), counts AS MATERIALIZED (
      SELECT series COLLATE "C" AS series, period, last, skipped FROM idgen_catalog.counts_of(idgen_catalog.me(), $1, $2)
       WHERE series = $3 OR $3 IS NULL
    ), gaps AS (
      SELECT * FROM (
        SELECT *, lag(count, 1, 0::bigint) OVER (PARTITION BY series, period ORDER BY count) + 1 AS first
          FROM (SELECT series, period, count FROM numbers WHERE count IS NOT NULL
                UNION ALL SELECT series, period, last + 1 FROM counts) marks) steps WHERE count > first
    ), findings AS (
      SELECT 'hole' AS problem, series, period, lower(hole) AS first, upper(hole) - 1 AS last, NULL COLLATE "C" AS number
        FROM gaps JOIN counts USING (series, period),
             unnest(int8multirange(int8range(first, count) * int8range(1, last + 1)) - skipped) hole
      %s)
    SELECT problem, series COLLATE "default", nullif(period, 0), first, last, number COLLATE "default"
      FROM findings f ORDER BY f.series, f.period, first, problem COLLATE "C", f.number$q$,
    numbers, CASE WHEN NOT only_holes THEN others END)
    USING setup.series, cardinality(setup.per), only_series;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.audit(of_table regclass, of_column name, per text[], only_holes boolean)
  RETURNS SETOF idgen_catalog.finding
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setup idgen_catalog.setup;
  sources idgen_catalog.setup[];
  only_series text;
  hiding regclass[];
  findings idgen_catalog.finding[];
BEGIN
  PERFORM idgen_catalog.column_named((idgen_catalog.table_named(of_table)).oid, of_column);
  SELECT * INTO setup FROM idgen_catalog.gapless_defaults() WHERE (tbl, col) = (of_table, of_column);
  IF (idgen_catalog.setup_for(of_table, of_column)).series IS NOT NULL THEN
    setup := idgen_catalog.working_setup(of_table, of_column);
  ELSIF NOT FOUND THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s has no gapless numbers', of_column, of_table),
      DETAIL = 'It is not numbered, and its default is no plain call of idgen_gapless with constant arguments.';
  END IF;
  sources := ARRAY(SELECT source FROM idgen_catalog.sources_of(setup.series) source);
  IF NOT EXISTS (SELECT FROM unnest(sources) WHERE col = of_column
                    AND (tbl = of_table OR tbl IN (SELECT pg_partition_ancestors(of_table)))) THEN
    PERFORM idgen_catalog.require_drawer(idgen_catalog.role_of(idgen_catalog.me()));
    sources := sources || setup;
  END IF;
  IF per IS NOT NULL THEN
    only_series := idgen_catalog.series_named(setup, per);
  END IF;

  -- Rows that the caller cannot see would pass for holes, or show through them.
  hiding := ARRAY(SELECT tbl FROM unnest(sources) WHERE row_security_active(tbl));
  IF hiding = '{}' THEN
    RETURN QUERY SELECT * FROM idgen_catalog.findings_in(setup, sources, only_series, only_holes);
    RETURN;
  ELSIF per IS NULL OR EXISTS (SELECT FROM pg_class WHERE oid = ANY (hiding) AND NOT pg_has_role(relowner, 'USAGE')) THEN
    RAISE insufficient_privilege USING MESSAGE = format('cannot audit table %s under row-level security', hiding[1]),
      HINT = 'Use a role that its policies do not apply to, or audit one series as its owner, with per.';
  END IF;
  BEGIN
    PERFORM idgen_catalog.lift_row_security(hiding);
    findings := ARRAY(SELECT one FROM idgen_catalog.findings_in(setup, sources, only_series, only_holes) one);
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    RETURN QUERY SELECT * FROM unnest(findings);
  END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_audit(tbl regclass, col name, per text[] DEFAULT NULL)
  RETURNS TABLE (problem text, series text, period bigint, first bigint, last bigint, number text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT * FROM idgen_catalog.audit(tbl, col, per, false);
END;
COMMENT ON FUNCTION @extschema@.idgen_audit(regclass, name, text[]) IS
  'the holes, duplicates and other faults that an auditor would find in a column''s numbers';

CREATE OR REPLACE FUNCTION @extschema@.idgen_holes(tbl regclass, col name)
  RETURNS TABLE (series text, period bigint, first bigint, last bigint)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT series, period, first, last FROM idgen_catalog.audit(tbl, col, NULL, true);
END;
COMMENT ON FUNCTION @extschema@.idgen_holes(regclass, name) IS
  'the ranges of gapless numbers that were given out and that no row has';

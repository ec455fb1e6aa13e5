-- The counts of a numbering, and the holes below them.

-- Numbered columns, and those whose default is a plain call of idgen_gapless.
CREATE OR REPLACE FUNCTION idgen_catalog.gapless_columns()
  RETURNS TABLE (tbl regclass, col smallint, per smallint[], series text, format text, is_inherited boolean,
                 owner oid)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
BEGIN ATOMIC
  SELECT tbl, col, per, series, format, is_inherited, relowner
    FROM idgen_catalog.numbering_trigger JOIN pg_class c ON c.oid = tbl
   WHERE is_after_insert AND NOT pg_is_other_temp_schema(relnamespace)
  UNION ALL
  SELECT adrelid, adnum, '{}', replace(hit[1], '''''', ''''),
         replace(coalesce(hit[2], hit[3], '{0}'), '''''', ''''), relispartition, relowner
    FROM pg_attrdef JOIN pg_class c ON c.oid = adrelid,
         regexp_match(idgen_catalog.arguments_in(idgen_catalog.default_of(adrelid, adnum), 'idgen_gapless'),
                      '^(?:series => )?''((?:[^'']|'''')*)''::text'
                      '(?:, ''((?:[^'']|'''')*)''::text[,)].*|.*, format => ''((?:[^'']|'''')*)''::text[,)].*|'
                      '[)].*|, (?:zone|at) => (?:(?!format =>).)*)$') hit
   WHERE hit IS NOT NULL AND relkind IN ('r', 'p', 'f') AND NOT pg_is_other_temp_schema(relnamespace);
END;

-- For a role that may draw, or that may read a column whose owner may draw them.
CREATE OR REPLACE FUNCTION idgen_catalog.counts_of(caller idgen_catalog.caller, stem text, per_count integer)
  RETURNS SETOF idgen_catalog.gapless_count
  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  role constant oid := idgen_catalog.role_of(caller);
BEGIN
  PERFORM idgen_catalog.require_privileges();
  IF NOT idgen_catalog.may_draw_gapless(role) AND NOT EXISTS (
       SELECT FROM idgen_catalog.gapless_columns() c
        WHERE series = stem AND cardinality(per) = per_count AND idgen_catalog.may_draw_gapless(owner)
          AND (SELECT bool_and(has_column_privilege(role, tbl, n, 'SELECT')) FROM unnest(col || per) n)) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied for function idgen_gapless';
  END IF;
  -- '0' follows '/'.
  RETURN QUERY SELECT * FROM idgen_catalog.gapless_count
    WHERE series COLLATE "C" BETWEEN stem AND stem || '0' AND starts_with(series COLLATE "C", stem)
      AND substr(series, length(stem) + 1) ~ (E'^(?:/(?:[^/\\\\]|\\\\.)*){' || per_count || '}$');
END $$;

-- Stable, so that counts and rows are of one moment.
CREATE OR REPLACE FUNCTION @extschema@.idgen_holes(tbl regclass, col name)
  RETURNS TABLE (series text, period bigint, first bigint, last bigint)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named((idgen_catalog.table_named(tbl)).oid, col);
  own record;
BEGIN
  SELECT * INTO own FROM idgen_catalog.gapless_columns() c WHERE (c.tbl, c.col) = ($1, number);
  IF NOT FOUND THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s has no gapless numbers', col, tbl),
      DETAIL = 'It is not numbered, and its default is no plain call of idgen_gapless with constant arguments.';
  END IF;
  -- Tables can share a series. Only a role that can draw from it may fill its holes.
  RETURN QUERY
    WITH counts AS MATERIALIZED (
      SELECT * FROM idgen_catalog.counts_of(idgen_catalog.me(), own.series, cardinality(own.per))
    ), sources AS MATERIALIZED (
      SELECT * FROM idgen_catalog.gapless_columns() c
       WHERE c.series = own.series
         AND ((c.tbl, c.col) = ($1, number) OR NOT is_inherited AND idgen_catalog.may_draw_gapless(owner))
    ), marks AS (
      SELECT c.series, c.period, value % 1000000000 AS count
        FROM sources s, idgen_catalog.numbers_in(s.tbl, s.col, s.per, s.series, s.format) n, counts c
       WHERE (c.series COLLATE "C", c.period) = (n.series, value / 1000000000) AND value % 1000000000 <= c.last
      UNION ALL SELECT c.series, c.period, c.last + 1 FROM counts c
    )
    SELECT g.series COLLATE "default", nullif(g.period, 0), before + 1, count - 1
      FROM (SELECT m.*, lag(count, 1, 0::bigint) OVER (PARTITION BY m.series, m.period ORDER BY count) AS before
              FROM marks m) g
     WHERE count > before + 1 ORDER BY g.series COLLATE "C", g.period, count;
END $$;

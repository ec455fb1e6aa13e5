-- What a new or changed set-up makes of the rows that are there.

CREATE OR REPLACE FUNCTION idgen_catalog.go_on_from_rows(setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  rows constant text := idgen_catalog.family_rows_sql(setup);
  span record;
  unmatched bigint := 0;
  example text;
BEGIN
  FOR span IN EXECUTE format($q$
    SELECT series, serial[1] AS period, min(serial[2]) AS lowest, max(serial[2]) AS highest, count(*) AS rows,
           min(number) AS example, (max(ARRAY[serial[2], at]) FILTER (WHERE at IS NOT NULL))[2] AS at
      FROM %s numbers WHERE NOT idgen_catalog.is_blank(number) GROUP BY 1, 2 ORDER BY 1, 2$q$, rows)
  LOOP
    IF span.period IS NULL THEN
      unmatched := unmatched + span.rows;
      example := coalesce(example, span.example);
    -- No number can be drawn in a series with a longer name.
    ELSIF octet_length(span.series) <= 1024 THEN
      PERFORM idgen_catalog.take_over(
        idgen_catalog.me(), span.series, span.period, span.lowest, span.highest, to_timestamp(span.at));
    END IF;
  END LOOP;
  IF unmatched > 0 THEN
    RAISE WARNING '% in column %.% % not match format "%", such as "%"',
      unmatched || CASE unmatched WHEN 1 THEN ' value' ELSE ' values' END, setup.tbl, quote_ident(setup.col),
      CASE unmatched WHEN 1 THEN 'does' ELSE 'do' END, idgen_catalog.format_as_given(setup), idgen_catalog.quotable(example)
      USING HINT = 'The series does not go on from such values. Correct the format, or call idgen_set_number.';
  END IF;

  IF NOT setup.printed <@ setup.per THEN
    -- With the printed columns in per, a number must show their values.
    setup.per := setup.per || setup.printed;
    EXECUTE format('SELECT min(number) FROM (SELECT number FROM %s r WHERE serial IS NULL INTERSECT '
                   'SELECT number FROM %s r WHERE serial IS NOT NULL) others', idgen_catalog.family_rows_sql(setup), rows)
      INTO example;
    IF example IS NOT NULL THEN
      RAISE WARNING 'number "%" in column %.% shows another value than its row has', idgen_catalog.quotable(example),
        setup.tbl, quote_ident(setup.col)
        USING HINT = 'The series goes on above such numbers. If they are none, correct them and call idgen_set_number.';
    END IF;
  END IF;
END $$;

-- Numbers that the changed set-up no longer finds in their series are no holes.
CREATE OR REPLACE FUNCTION idgen_catalog.skip_lost_numbers(earlier idgen_catalog.setup, setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  EXECUTE format($q$
    SELECT idgen_catalog.skip_counts(idgen_catalog.me(), series, serial[1], range_agg(int8range(serial[2], serial[2] + 1)))
      FROM (SELECT series, serial FROM %s r EXCEPT SELECT series, serial FROM %s r) lost
     WHERE serial IS NOT NULL AND octet_length(series) <= 1024 GROUP BY series, serial[1] ORDER BY series, serial[1]$q$,
    idgen_catalog.family_rows_sql(earlier), idgen_catalog.family_rows_sql(setup));
END $$;

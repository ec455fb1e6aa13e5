-- Reading users' columns, with the caller's own rights. In the queries, the row is named new.

CREATE OR REPLACE FUNCTION idgen_catalog.bigint_in(number text) RETURNS bigint
  LANGUAGE sql IMMUTABLE
  RETURN CASE WHEN number COLLATE "C" ~ '^[[:space:]]*-?[0-9]{1,19}([.]0*)?[[:space:]]*$' THEN
           CASE WHEN number::numeric BETWEEN -9223372036854775808 AND 9223372036854775807 THEN number::numeric::bigint END END;

CREATE OR REPLACE FUNCTION idgen_catalog.ordinal_in(id text) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  digits constant bytea := replace(id COLLATE "C", '#', '0');
BEGIN
  RETURN idgen_catalog.ordinal_of(digits);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.id_bound(ordinal bigint, suffix text, fill text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN replace(idgen_catalog.print_ordinal(ordinal / idgen_catalog.field_size(), ordinal % idgen_catalog.field_size()), '#', fill) || suffix;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_id(tbl regclass, col name) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_attribute, idgen_catalog.type_chain(atttypid) chain
                  WHERE (attrelid, attname) = (tbl, col) AND chain = idgen_catalog.id_type());
END $$;

-- SQL for what the generator gave: a printed id or a bigint. NULL for a value that it could not have made.
CREATE OR REPLACE FUNCTION idgen_catalog.drawn_sql(use idgen_catalog.use) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  unmask constant text := replace(use.mask ->> 'function', 'mask', 'unmask');
  key constant text := use.mask ->> 'key';
  value constant text := format(CASE
    WHEN use.kind = 'high-low' AND idgen_catalog.is_id(use.tbl, use.col) OR unmask = 'idgen_unmask_code' THEN 'new.%I::text'
    WHEN use.kind = 'high-low' THEN 'idgen_catalog.try_id(new.%I::text)'
    WHEN idgen_catalog.type_of(use.tbl, use.col) IN ('smallint', 'integer', 'bigint') THEN 'new.%I::bigint'
    ELSE 'idgen_catalog.bigint_in(new.%I::text)' END, use.col);
BEGIN
  -- A role that may not unmask must not learn from a move what one of its values unmasks to.
  PERFORM idgen_catalog.require_grant((idgen_catalog.table_named(use.tbl)).relowner, 'application',
                                      unmask || CASE unmask WHEN 'idgen_unmask' THEN '(idgen_catalog.c_text, text)'
                                        WHEN 'idgen_unmask_code' THEN '(text, text, integer, text)' ELSE '(bigint, text, integer, text)' END)
    WHERE unmask IS NOT NULL;
  RETURN CASE unmask
    WHEN 'idgen_unmask' THEN format('idgen_catalog.mask_id(idgen_catalog.me(), false, %s, %L)', value, key)
    WHEN 'idgen_unmask_code' THEN format('idgen_catalog.unmask_code(idgen_catalog.me(), %s, %L, %L, %L)',
                                         value, key, use.mask ->> 'length', use.mask ->> 'prefix')
    WHEN 'idgen_unmask_bigint' THEN format(
      'CASE WHEN %s >= 0 AND %1$s < coalesce(10::numeric ^ %3$L::integer, 1e19) '
      'THEN idgen_catalog.mask_bigint(idgen_catalog.me(), false, %1$s, %2$L, %3$L, %4$L) END', value, key, use.mask ->> 'digits', use.mask ->> 'tweak')
    ELSE value END;
END $$;

-- Whether an index has the column's values in the generator's order.
CREATE OR REPLACE FUNCTION idgen_catalog.has_ordered_index(use idgen_catalog.use) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN use.mask IS NULL AND EXISTS (
    SELECT FROM pg_attribute JOIN pg_index ON (indrelid, indkey[0]) = (attrelid, attnum)
      JOIN pg_opclass o ON o.oid = indclass[0] JOIN pg_am m ON m.oid = opcmethod
     WHERE (attrelid, attname) = (use.tbl, use.col) AND amname = 'btree' AND opcdefault AND indisvalid AND indpred IS NULL
       AND indoption[0] IN (0, 3)
       AND CASE use.kind WHEN 'high-low' THEN (idgen_catalog.is_id(use.tbl, use.col) OR use.call IS NOT NULL)
                                         AND (attcollation, indcollation[0]) = ('"C"'::regcollation, attcollation)
                         ELSE idgen_catalog.is_integer(idgen_catalog.type_of(use.tbl, use.col)) END);
END $$;

-- The highest unused value up to `top` that passes the condition on `value`.
CREATE OR REPLACE FUNCTION idgen_catalog.highest_in(
    use idgen_catalog.use, unused idgen_catalog.unused, top bigint, condition text, OUT value bigint, OUT printed text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off SET jit = off AS $$
DECLARE
  is_id constant boolean := use.kind = 'high-low';
  is_ordered constant boolean := idgen_catalog.has_ordered_index(use);
  is_text_key constant boolean := is_id AND use.call IS NOT NULL;
  values_sql constant text := format('SELECT %s AS value, drawn::text FROM (SELECT %s AS drawn FROM %s new %%s OFFSET 0) rows',
    CASE WHEN is_id THEN 'idgen_catalog.ordinal_in(drawn)' ELSE 'drawn' END, replace(idgen_catalog.drawn_sql(use), '%', '%%'),
    replace(use.tbl::text, '%', '%%'));
  range_sql constant text := format('WHERE new.%I BETWEEN ' || CASE WHEN NOT is_id THEN '$1 AND $2'
    ELSE $q$idgen_catalog.id_bound($1, '', %2$L) AND idgen_catalog.id_bound($2, 'zzz', %2$L)$q$ END
    || CASE WHEN is_text_key THEN $q$ AND new.%1$I ~ '^[0-9a-z]{15}$'$q$ ELSE '' END, use.col, CASE WHEN is_text_key THEN '0' ELSE '#' END);
  reached bigint := top;
  first_met text;
BEGIN
  -- An index is read downwards, from the end of one range after another.
  WHILE is_ordered AND reached >= (unused.lows)[1] LOOP
    EXECUTE format('SELECT * FROM (%s) found WHERE value IS NOT NULL AND %s LIMIT 1',
                   format(values_sql, format('%s ORDER BY new.%I DESC', range_sql, use.col)), condition)
      INTO value, printed USING (unused.lows)[1], reached;
    first_met := coalesce(first_met, printed);
    EXIT WHEN value IS NULL OR idgen_catalog.is_unused(unused, value);
    reached := (unused.highs)[width_bucket(value, unused.lows)];
  END LOOP;
  -- Of a text key that leaves other spellings: all that begin with #, and any that were passed over at the top.
  IF (NOT is_ordered OR is_text_key) AND unused.lows IS NOT NULL THEN
    EXECUTE format('SELECT * FROM ((%s OFFSET 0) UNION ALL SELECT $4, $5) found '
                   'WHERE value <= least($1, $3[width_bucket(value, $2)]) AND value >= $2[1] AND %s ORDER BY value DESC LIMIT 1',
                   format(values_sql, CASE WHEN is_ordered THEN format(
                     $q$WHERE new.%I < '0' OR new.%1$I BETWEEN %L AND %L$q$, use.col,
                     coalesce(replace(first_met, '#', '0'), idgen_catalog.id_bound((unused.lows)[1], '', '0')),
                     idgen_catalog.id_bound(top, 'zzz', '0')) END), condition)
      INTO value, printed USING top, unused.lows, unused.highs, value, printed;
  END IF;
END $$;

-- At that distance from now. If the zone is no constant, it is taken to be that many hours east.
CREATE OR REPLACE FUNCTION idgen_catalog.period_in(call jsonb, distance interval, hours integer) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_format(call ->> 'format');
BEGIN
  RETURN idgen_catalog.period_of(f, idgen_catalog.date_for(f, coalesce(call ->> 'zone', 'UTC'), ROW(idgen_catalog.unix_ms(
    clock_timestamp() + distance + make_interval(hours => hours * (call ->> 'zone' IS NULL)::integer)), false)));
END $$;

-- A condition that lets an index leave out the serials of periods that ended before yesterday, if they sort by date.
CREATE OR REPLACE FUNCTION idgen_catalog.recent_sql(use idgen_catalog.use, f idgen_catalog.format) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF use.kind = 'serial' AND f.period <> 'none' AND idgen_catalog.is_text(idgen_catalog.type_of(use.tbl, use.col))
     AND array_to_string(f.fields, ' ') ~ '^(yy)?yy( mm( dd( hh24)?)?)? count' AND strpos(f.pieces[1], '%%') = 0
     AND EXISTS (SELECT FROM pg_index WHERE (indrelid, indkey[0]) = (use.tbl, idgen_catalog.column_named(use.tbl, use.col))) THEN
    RETURN format('new.%I >= %L', use.col, format(split_part(f.pieces[1], '%17$s', 1), VARIADIC idgen_catalog.date_fields(
      f, idgen_catalog.start_of(f, idgen_catalog.period_in(use.call - 'zone', '-24 hours', -12)))));
  END IF;
  RETURN 'true';
END $$;

-- The highest number of each series and period. Text that is no number of the format has a row with no period.
CREATE OR REPLACE FUNCTION idgen_catalog.highest_numbers(use idgen_catalog.use)
  RETURNS TABLE (series text, period bigint, count bigint, printed text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off SET jit = off AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_row_format(use.call ->> 'format');
  is_integer constant boolean := idgen_catalog.is_integer(idgen_catalog.type_of(use.tbl, use.col));
  reading constant text := format('idgen_catalog.read_loosely($1, number, ''{}'', %s, %L, false)', idgen_catalog.reading_node(), is_integer);
  setup idgen_catalog.setup := use.setup;
  rows text;
BEGIN
  setup.in_order := false;
  rows := CASE WHEN setup.tbl IS NOT NULL THEN idgen_catalog.family_rows_sql(setup) ELSE format(
    '(SELECT *, %s AS serial FROM (SELECT %L::text AS series, %s COLLATE "C" AS number FROM %s new WHERE %s) rows)',
    reading, use.generator, idgen_catalog.number_sql(use.tbl, use.col, 'new'), use.tbl, idgen_catalog.recent_sql(use, f)) END;
  -- Reading a date takes long. So of the numbers that differ only in their counts, just the highest is read.
  IF NOT f.fields && '{luhn}' AND f.pattern NOT LIKE '%(col:%' AND (NOT is_integer OR f.fields = '{count}') THEN
    rows := format($q$(
      SELECT series, number, %s AS serial FROM (
        SELECT series, (max(ARRAY[lpad(ltrim(hit[$2], '0'), 20), number]))[2] AS number
          FROM %s numbers, regexp_match(idgen_catalog.loosened(number) COLLATE "C", ($1).pattern) hit
         GROUP BY series, hit[:$2 - 1] || hit[$2 + 1:], greatest(length(ltrim(hit[$2], '0')), 9)) tops)$q$, reading, rows);
  END IF;
  RETURN QUERY EXECUTE format(
    'SELECT series COLLATE "default", serial[1], max(serial[2]), (max(ARRAY[lpad(serial[2]::text, 20), number]))[2] COLLATE "default" '
    'FROM (SELECT * FROM %s numbers WHERE NOT idgen_catalog.is_blank(number) AND octet_length(series) <= 1024 OFFSET 0) read '
    'GROUP BY series, 2', rows) USING f, array_position(f.fields, 'count');
END $$;

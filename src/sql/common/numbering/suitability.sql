-- Whether a table and its columns suit the arguments of idgen_number_rows.

CREATE OR REPLACE FUNCTION idgen_catalog.require_type(tbl regclass, col name, use text, types regtype[], hint text)
  RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named(tbl, col);
  facts record;
BEGIN
  SELECT atttypid::regtype AS type, base.oid AS base, collisdeterministic,
         typtype = 'e' OR (typname, typnamespace) = ('idgen', idgen_catalog.home()) AS is_own_kind INTO facts
    FROM pg_attribute JOIN pg_type base ON base.oid = idgen_catalog.type_of(tbl, col)
    LEFT JOIN pg_collation c ON c.oid = attcollation WHERE (attrelid, attnum) = (tbl, number);
  IF use = 'name a series' AND NOT facts.collisdeterministic THEN
    RAISE feature_not_supported USING
      MESSAGE = format('column "%s" has a nondeterministic collation, and cannot name a series', col);
  ELSIF facts.base <> ALL (types) AND NOT (facts.is_own_kind AND 'anyenum'::regtype = ANY (types)) THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" of type %s cannot %s', col, facts.type, use), HINT = hint;
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.has_value_by_default(tbl regclass, col name) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN (SELECT attidentity <> '' OR attgenerated <> '' OR coalesce(idgen_catalog.default_of(tbl, attnum)
                   !~ $r$^[(]*(NULL|''|0|'0')([)]*::[^']*)?$$r$, false)
                 OR idgen_catalog.default_of(tbl, attnum) LIKE '%''0''%'
                    AND NOT idgen_catalog.is_integer(idgen_catalog.type_of(tbl, col))
            FROM pg_attribute WHERE (attrelid, attname) = (tbl, col));

CREATE OR REPLACE FUNCTION idgen_catalog.require_free_column(tbl regclass, col name) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named(tbl, col);
BEGIN
  IF (idgen_catalog.setup_for(tbl, col)).series IS NOT NULL THEN
    RAISE duplicate_object USING
      MESSAGE = format('column "%s" of table %s is already numbered, apart from its parent or with it', col, tbl),
      HINT = 'Call idgen_stop_numbering first, for the table that was set up.';
  ELSIF idgen_catalog.has_value_by_default(tbl, col) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s already gets its values in another way', col, tbl),
      HINT = 'Drop its default, identity or generation expression first.';
  ELSIF EXISTS (SELECT FROM pg_depend WHERE (classid, objid, objsubid, refobjid, deptype)
                                            = ('pg_class'::regclass, tbl, number, tbl, 'i')) THEN
    RAISE feature_not_supported USING
      MESSAGE = format('cannot number column "%s", by which table %s is partitioned', col, tbl);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.require_room(setup idgen_catalog.setup, f idgen_catalog.format) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  todays constant text := idgen_catalog.print_number(f, idgen_catalog.today(f, setup.zone), 0, setup.start_at);
  -- August is the longest month in Roman numerals.
  longest constant integer := length(idgen_catalog.print_number(f, '2000-08-01', 0, setup.start_at));
  type constant regtype := idgen_catalog.type_of(setup.tbl, setup.col);
  room constant integer := (
    SELECT greatest(atttypmod, (SELECT max(typtypmod) FROM pg_type WHERE oid IN (SELECT idgen_catalog.type_chain(atttypid))))
      FROM pg_attribute WHERE (attrelid, attname) = (setup.tbl, setup.col)) - 4;
BEGIN
  IF idgen_catalog.is_integer(type) AND todays COLLATE "C" !~ '^[0-9]+$' THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" holds integers, but the format prints more than digits', setup.col);
  ELSIF idgen_catalog.is_integer(type) THEN
    EXECUTE format('SELECT %L::%s', todays, type);
  ELSIF room BETWEEN 0 AND longest - 1 THEN
    RAISE string_data_right_truncation USING MESSAGE = format(
      'column "%s" holds %s characters, but the format prints %s', setup.col, room, longest);
  END IF;
END $$;

-- A number with character 1 for its count, and 2 for each column that varies within the series.
CREATE OR REPLACE FUNCTION idgen_catalog.outline_of(setup idgen_catalog.setup) RETURNS text
  LANGUAGE sql STABLE
  RETURN idgen_catalog.print_digits(
    idgen_catalog.read_row_format(setup.format), '2000-01-01', 0, chr(1),
    ARRAY(SELECT CASE WHEN col = ANY (setup.per) THEN '' ELSE chr(2) END FROM unnest(setup.printed) col));

-- Where only digits part the count from such a column, 1 and 11 would print as 11 and 1 do. That count
-- must keep its width.
CREATE OR REPLACE FUNCTION idgen_catalog.widest_count(setup idgen_catalog.setup) RETURNS bigint
  LANGUAGE sql STABLE
  RETURN (SELECT least(idgen_catalog.highest_count(0), CASE WHEN idgen_catalog.outline_of(setup) COLLATE "C"
                   ~ E'\\x01[0-9]*\\x02|\\x02[0-9]*\\x01' THEN 10.0 ^ f.counter_width - 1 END)::bigint
            FROM idgen_catalog.read_row_format(setup.format) f);

-- Puts the place of each {col:} in the format, and its name in `printed`.
CREATE OR REPLACE FUNCTION idgen_catalog.with_printed_columns(setup idgen_catalog.setup) RETURNS idgen_catalog.setup
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  given constant text := idgen_catalog.limited('format', setup.format, 256);
  part record;
  parsed text[];
BEGIN
  setup.format := '';
  setup.printed := '{}';
  FOR part IN SELECT * FROM idgen_catalog.format_tokens(given) ORDER BY place LOOP
    IF part.col IS NOT NULL THEN
      BEGIN
        parsed := parse_ident(part.col);
      EXCEPTION WHEN invalid_parameter_value THEN
        RAISE invalid_parameter_value USING MESSAGE = format('invalid format "%s"', idgen_catalog.quotable(given)),
          DETAIL = format('Found no name of a column in %s.', part.token),
          HINT = 'Write the name as in SQL, such as {col:branch} or {col:"Client Code"}.';
      END;
      IF cardinality(parsed) > 1 THEN
        PERFORM idgen_catalog.refuse_format(given, 'a column with a qualified name');
      ELSIF parsed[1]::name <> ALL (setup.printed) THEN
        setup.printed := setup.printed || parsed[1]::name;
      END IF;
      part.token := format('{col:%s}', array_position(setup.printed, parsed[1]::name));
    END IF;
    setup.format := setup.format || part.token;
  END LOOP;
  IF cardinality(setup.printed) > 8 THEN
    RAISE too_many_columns USING MESSAGE = 'a format cannot print more than 8 columns';
  END IF;
  RETURN setup;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.require_suitable(setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_row_format(setup.format);
  col name;
BEGIN
  PERFORM idgen_catalog.require_given('sealed', setup.sealed IS NOT NULL),
          idgen_catalog.require_given('in_order', setup.in_order IS NOT NULL),
          idgen_catalog.in_range('start_at', setup.start_at, 1, idgen_catalog.highest_count((f.period <> 'none')::integer)),
          idgen_catalog.require_type(setup.tbl, setup.col, 'be numbered', '{text,varchar,bpchar,int2,int4,int8}',
                                     'Use text, varchar, char, smallint, integer or bigint.');
  IF cardinality(setup.per) > 32 THEN
    RAISE too_many_columns USING MESSAGE = 'per cannot have more than 32 columns';
  ELSIF setup.col = ANY (setup.per || setup.printed) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the numbered column cannot be in per or in its own format';
  ELSIF setup.in_order AND setup.dated_by IS NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = 'in_order needs dated_by';
  END IF;
  FOREACH col IN ARRAY setup.per || setup.printed LOOP
    PERFORM idgen_catalog.require_given('a column in per', col IS NOT NULL);
    PERFORM idgen_catalog.require_type(
      setup.tbl, col, CASE WHEN col = ANY (setup.per) THEN 'name a series' ELSE 'be printed' END,
      ARRAY['text', 'varchar', 'bpchar', 'int2', 'int4', 'int8', 'numeric', 'date', 'uuid', 'bool', 'name', '"char"',
            'oid', 'anyenum']::regtype[],
      'Use a string, an integer, numeric, uuid, idgen, boolean, date or an enum.');
  END LOOP;
  IF setup.dated_by IS NOT NULL THEN
    PERFORM idgen_catalog.require_type(setup.tbl, setup.dated_by, 'date a number', '{date,timestamp,timestamptz}',
                                       'Use date, timestamp or timestamptz.');
  END IF;
  IF EXISTS (SELECT FROM pg_attribute a JOIN pg_attrdef d ON (adrelid, adnum) = (attrelid, attnum),
                         idgen_catalog.tokens_in(pg_get_expr(adbin, adrelid))
              WHERE attrelid = setup.tbl AND attgenerated <> '' AND token = quote_ident(setup.col)
                AND attname = ANY (setup.per || setup.printed || setup.dated_by)) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'a number cannot go by a column that is generated from it';
  END IF;
  -- With "x" and "2-y" around count 1, and "x-1" and "y" around count 2, both would be x-1-2-y.
  IF idgen_catalog.outline_of(setup) COLLATE "C" ~ E'\\x02.*\\x01.*\\x02' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the count stands between columns'' values, so numbers could repeat',
      HINT = 'Print the columns on one side of the count, or name those on one side in per.';
  ELSIF idgen_catalog.widest_count(setup) < greatest(10, setup.start_at) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the count would run into a column''s value, so numbers could repeat',
      HINT = 'Put a letter or a sign between them, or pad the count to the width that it will need.';
  END IF;
  PERFORM idgen_catalog.require_room(setup, f);
END $$;

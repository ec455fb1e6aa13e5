-- Making and dropping the triggers of a set-up, with the caller's rights.

-- Triggers fire by name, and the tilde puts these after those that may change or skip the row.
CREATE OR REPLACE FUNCTION idgen_catalog.trigger_stem(tbl regclass, col name) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  short text := col;
  stem text;
BEGIN
  WHILE octet_length(short) > 32 LOOP
    short := left(short, -1);
  END LOOP;
  FOR copies IN 1 .. 2147483647 LOOP
    stem := concat_ws('_', '~idgen', short, nullif(copies, 1));
    EXIT WHEN NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = tbl
                             AND tgname IN (stem || '_before_insert', stem || '_before_update', stem || '_after_insert'));
  END LOOP;
  RETURN stem;
END $$;

-- A series goes by an enum's label, so it would start again under another. A stored constant follows a
-- rename, in dumps too, and its text does not. This condition holds for a renamed label; NULL for no enum.
CREATE OR REPLACE FUNCTION idgen_catalog.label_is_renamed(setup idgen_catalog.setup) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  each record;
  label text;
  labels text[];
  tests text[];
BEGIN
  FOR each IN SELECT col, type FROM unnest(setup.per) col, idgen_catalog.type_of(setup.tbl, col) type
                JOIN pg_type t ON t.oid = type WHERE typtype = 'e' AND has_schema_privilege(typnamespace, 'USAGE')
  LOOP
    labels := '{}';
    FOR label IN SELECT enumlabel FROM pg_enum WHERE enumtypid = each.type ORDER BY enumsortorder LOOP
      BEGIN
        EXECUTE format('SELECT %L::%s', label, each.type);
        labels := labels || label;
      EXCEPTION WHEN unsafe_new_enum_value_usage THEN
        -- This transaction has added it, and may not use it yet.
      END;
    END LOOP;
    tests := tests || format('(%L::text[])[array_position(%1$L::%s[], new.%I::%2$s)] <> concat(new.%3$I)',
                             labels, each.type, each.col);
  END LOOP;
  RETURN '(' || array_to_string(tests, ' OR ') || ')';
END $$;

-- Those for statements name the column too, so that all go when it is dropped.
CREATE OR REPLACE FUNCTION idgen_catalog.create_triggers(setup idgen_catalog.setup, stem text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on
  SET quote_all_identifiers = off SET client_min_messages = warning AS $$
DECLARE
  columns constant name[] := ARRAY(
    SELECT col FROM unnest(setup.col || (setup.dated_by || setup.per) || setup.printed) WITH ORDINALITY listed (col, place)
     WHERE col IS NOT NULL GROUP BY col ORDER BY min(place));
  template constant text := 'CREATE TRIGGER %I %s ON %s FOR EACH %s EXECUTE FUNCTION idgen_catalog.%s(%s)';
  series constant text := quote_literal(setup.series);
  new_row constant text := (SELECT 'ROW(' || string_agg(format('new.%I', col), ', ') || ')' FROM unnest(columns) col);
  is_lost constant text := idgen_catalog.label_is_renamed(setup)
    || format(' AND NOT idgen_catalog.is_blank(%s)', idgen_catalog.number_sql(setup.tbl, setup.col, 'new'));
  for_rows idgen_catalog.setup := setup;
  made integer := 0;
  each record;
BEGIN
  -- A condition on the numbered column is about the row before it had a number.
  IF format('new.%I', setup.col) IN (SELECT token FROM idgen_catalog.tokens_in(setup.condition)) THEN
    for_rows.condition := format('(%s) OR NOT idgen_catalog.is_blank(%s)', setup.condition,
                                 idgen_catalog.number_sql(setup.tbl, setup.col, 'new'));
  END IF;
  FOR each IN SELECT * FROM idgen_catalog.row_triggers(for_rows, columns)
               WHERE suffix <> 'after_delete' OR idgen_catalog.sees_deletes(setup)
  LOOP
    IF each.suffix IN ('after_insert', 'after_update') AND is_lost IS NOT NULL THEN
      each.condition := format(
        $w$%s = CASE WHEN %s%s THEN idgen_catalog.refuse_row('renamed', new.tableoid, NULL) IS NULL ELSE true END$w$,
        each.condition, is_lost, CASE each.suffix WHEN 'after_update'
          THEN format(' AND record_image_ne(%s, %s)', new_row, idgen_catalog.on_old_row(new_row)) END);
    END IF;
    EXECUTE format(template, stem || '_' || each.suffix, each.events, setup.tbl,
                   CASE each.condition WHEN 'true' THEN 'ROW' ELSE coalesce('ROW WHEN (' || each.condition || ')', 'STATEMENT') END, each.function,
                   concat_ws(', ', series, each.arguments));
    made := made + CASE WHEN each.condition IS NULL THEN 1 ELSE 10 END;
  END LOOP;
  FOR each IN SELECT tbl FROM idgen_catalog.family_of(setup.tbl)
               WHERE setup.sealed AND (tbl = setup.tbl OR is_partition) AND (idgen_catalog.table_named(tbl)).relkind <> 'f'
  LOOP
    EXECUTE format(replace(template, 'CREATE', 'CREATE OR REPLACE'), stem || '_truncate',
                   format('BEFORE TRUNCATE OR DELETE OR UPDATE OF %I', setup.col), each.tbl, 'STATEMENT', 'guard_table', series);
    made := made + (each.tbl = setup.tbl)::integer;
  END LOOP;
  EXECUTE format(template, stem || '_setup',
    'AFTER UPDATE OF ' || (SELECT string_agg(quote_ident(col), ', ') FROM unnest(columns) col), setup.tbl,
    format('ROW WHEN (false%s)', ' AND (' || setup.condition || ')'), 'guard_table',
    format('%s, %L, %L, %L, %L, %L, %L, %L, %L, %L, %L', series, setup.format, setup.zone,
           coalesce(array_position(columns, setup.dated_by), 0),
           ARRAY(SELECT array_position(columns, col) FROM unnest(setup.per) col),
           ARRAY(SELECT array_position(columns, col) FROM unnest(setup.printed) col),
           setup.start_at, setup.sealed, setup.in_order, idgen_catalog.widest_count(setup), made + 10));
END $$;

-- A table that inherits gets a set-up of its own, which shares the series.
CREATE OR REPLACE FUNCTION idgen_catalog.create_for_family(setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  member regclass;
BEGIN
  FOR member IN SELECT tbl FROM idgen_catalog.family_of(setup.tbl) WHERE NOT is_partition LOOP
    setup.tbl := member;
    PERFORM idgen_catalog.create_triggers(setup, idgen_catalog.trigger_stem(member, setup.col));
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.own_triggers(root regclass, stem text) RETURNS SETOF idgen_catalog.numbering_part
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT part.* FROM idgen_catalog.family_of(root) member, LATERAL (
    SELECT * FROM idgen_catalog.numbering_part
     WHERE tbl = member.tbl AND series = stem AND (NOT is_inherited OR tbl = root) OFFSET 0) part;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.drop_triggers(root regclass, stem text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statement text;
BEGIN
  -- Citus takes only one statement at a time.
  FOREACH statement IN ARRAY ARRAY(
    SELECT format('DROP TRIGGER %I ON %s', name, tbl::regclass) FROM idgen_catalog.own_triggers(root, stem))
  LOOP
    EXECUTE statement;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.trigger_definitions(root regclass, stem text) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT pg_get_triggerdef(oid) FROM idgen_catalog.own_triggers(root, stem) ORDER BY tbl, name);

-- idgen_number_rows and idgen_stop_numbering. They act with the caller's rights.

CREATE OR REPLACE FUNCTION idgen_catalog.require_own_table(tbl regclass) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT pg_has_role((idgen_catalog.table_named(tbl)).relowner, 'USAGE') THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', tbl);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.suitable_column(tbl regclass, col name, use text, types regtype[], hint text)
  RETURNS smallint
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named(tbl, col);
  facts record;
BEGIN
  SELECT atttypid::regtype AS type, base.oid AS base, typtype, collisdeterministic INTO facts
    FROM pg_attribute JOIN pg_type base ON base.oid = idgen_catalog.base_type(atttypid)
    LEFT JOIN pg_collation c ON c.oid = attcollation WHERE (attrelid, attnum) = (tbl, number);
  IF use = 'name a series' AND NOT facts.collisdeterministic THEN
    RAISE feature_not_supported USING
      MESSAGE = format('column "%s" has a nondeterministic collation, and cannot name a series', col);
  ELSIF facts.base <> ALL (types) AND NOT (facts.typtype = 'e' AND 'anyenum'::regtype = ANY (types)) THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" of type %s cannot %s', col, facts.type, use), HINT = hint;
  END IF;
  RETURN number;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.require_free_column(tbl regclass, name name) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named(tbl, name);
BEGIN
  IF EXISTS (SELECT FROM idgen_catalog.numbering_trigger t WHERE (t.tbl, col) = ($1, number)) THEN
    RAISE duplicate_object USING MESSAGE = format('column "%s" of table %s is already numbered', name, tbl),
      HINT = 'Call idgen_stop_numbering first.';
  ELSIF idgen_catalog.default_of(tbl, number) !~ '^[(]*(NULL|'''')(::[^'']*)?$' OR EXISTS (
          SELECT FROM pg_attribute WHERE (attrelid, attnum) = (tbl, number) AND attidentity <> '') THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s already gets its values in another way', name, tbl),
      HINT = 'Drop its default, identity or generation expression first.';
  ELSIF EXISTS (SELECT FROM pg_depend WHERE (classid, objid, objsubid, refobjid, deptype)
                                            = ('pg_class'::regclass, tbl, number, tbl, 'i')) THEN
    RAISE feature_not_supported USING
      MESSAGE = format('cannot number column "%s", by which table %s is partitioned', name, tbl);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.require_room(tbl regclass, col smallint, f idgen_catalog.format, zone text)
  RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  todays constant text := idgen_catalog.print_number(f, idgen_catalog.today(f, zone), 0, 1);
  -- August is the longest month in Roman numerals.
  longest constant integer := length(idgen_catalog.print_number(f, '2000-08-01', 0, 1));
  facts record;
BEGIN
  SELECT attname, idgen_catalog.base_type(atttypid) AS type, greatest(atttypmod, (
           SELECT max(typtypmod) FROM pg_type WHERE oid IN (SELECT idgen_catalog.type_chain(atttypid)))) - 4 AS room
    INTO facts FROM pg_attribute WHERE (attrelid, attnum) = (tbl, col);
  IF idgen_catalog.is_integer(facts.type) AND todays COLLATE "C" !~ '^[0-9]+$' THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" holds integers, but the format prints more than digits', facts.attname);
  ELSIF idgen_catalog.is_integer(facts.type) THEN
    EXECUTE format('SELECT %L::%s', todays, facts.type);
  ELSIF facts.room BETWEEN 0 AND longest - 1 THEN
    RAISE string_data_right_truncation USING MESSAGE = format(
      'column "%s" holds %s characters, but the format prints %s', facts.attname, facts.room, longest);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.kept_length(stem text, per smallint[]) RETURNS text
  LANGUAGE sql
  RETURN (SELECT idgen_catalog.length_of(period)
            FROM idgen_catalog.counts_of(idgen_catalog.me(), stem, cardinality(per)) LIMIT 1);

-- A column with numbers goes on with the series that last had its name, if it can. An empty one
-- belongs to a new table, which starts at 1.
CREATE OR REPLACE FUNCTION idgen_catalog.choose_series(tbl regclass, col name, per smallint[], length text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
  stem constant text := (SELECT format('%s.%I.%I', relnamespace::regnamespace, relname, col)
                           FROM pg_class WHERE oid = tbl);
  candidate text;
  kept text;
  is_in_use boolean;
  earlier text;
  has_numbers boolean;
BEGIN
  FOR n IN 1 .. 2147483647 LOOP
    candidate := concat_ws('_', stem, nullif(n, 1));
    kept := idgen_catalog.kept_length(candidate, per);
    is_in_use := EXISTS (SELECT FROM idgen_catalog.numbering_trigger WHERE series = candidate);
    EXIT WHEN kept IS NULL AND NOT is_in_use;
    earlier := CASE WHEN kept = length AND NOT is_in_use THEN candidate END;
  END LOOP;
  EXECUTE format('SELECT EXISTS (SELECT FROM %s WHERE %I::text <> '''')', tbl, col) INTO has_numbers;
  RETURN coalesce(CASE WHEN has_numbers THEN earlier END, candidate);
END $$;

-- Triggers fire by name, and the tilde puts these after those that may change or skip the row.
CREATE OR REPLACE FUNCTION idgen_catalog.create_triggers(
    tbl regclass, col name, per smallint[], dated_by name, condition text, series text, format text, zone text)
  RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  short text := col;
  stem text;
  copies integer := 1;
  parts constant text := idgen_catalog.series_parts_sql(tbl, per, 'NEW');
  old constant text := format(', OLD.%I::text, %s)', col, idgen_catalog.series_parts_sql(tbl, per, 'OLD'));
  present constant text := format(
    'idgen_catalog.present(NEW.%I::text, pg_typeof(coalesce(NEW.%1$I, NULL)), %s, idgen_catalog.as_moment(%s), %s',
    col, parts, coalesce('NEW.' || quote_ident(dated_by), 'now()'), coalesce(condition, 'true'));
  take constant text := format('idgen_catalog.take(NEW.tableoid, %L, NEW.%I::text, %s', series, col, parts);
  trigger text[];
BEGIN
  WHILE octet_length(short) > 32 LOOP
    short := left(short, -1);
  END LOOP;
  LOOP
    stem := concat_ws('_', '~idgen', short, nullif(copies, 1));
    EXIT WHEN NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = tbl AND tgname = stem || '_before_insert');
    copies := copies + 1;
  END LOOP;
  FOREACH trigger SLICE 1 IN ARRAY ARRAY[
    ['before_insert', 'BEFORE INSERT', present || ')', 'offer'],
    ['before_update', 'BEFORE UPDATE', present || old, 'offer'],
    ['before_write', 'BEFORE INSERT OR UPDATE',
     format('idgen_catalog.needs_filling(NEW.%I::text, %L)', col, series), 'fill'],
    ['after_insert', 'AFTER INSERT', take || ')', 'fill'],
    ['after_update', 'AFTER UPDATE', take || old, 'fill']]
  LOOP
    EXECUTE format('CREATE TRIGGER %I %s ON %s FOR EACH ROW WHEN (%s) EXECUTE FUNCTION idgen_catalog.%s(%L, %L, %L)',
                   stem || '_' || trigger[1], trigger[2], tbl, trigger[3], trigger[4], series, format, zone);
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.raise_count(caller idgen_catalog.caller, series text, value bigint) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT idgen_catalog.may_draw_gapless(idgen_catalog.role_of(caller)) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied for function idgen_gapless';
  END IF;
  RETURN idgen_catalog.hold_count(series, value / 1000000000, value % 1000000000);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.number_rows(
    tbl regclass, col name, format text, zone text, per name[], dated_by name, only_when text, series text,
    callers_path text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f idgen_catalog.format;
  number smallint;
  per_numbers smallint[];
  matching bigint;
  others bigint;
BEGIN
  PERFORM idgen_catalog.require_own_table(tbl);
  IF NOT idgen_catalog.may_draw_gapless(idgen_catalog.role_of(idgen_catalog.me()))
     OR NOT idgen_catalog.may_draw_gapless((idgen_catalog.table_named(tbl)).relowner) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied for function idgen_gapless',
      HINT = 'Both the caller and the table''s owner need EXECUTE on it.';
  ELSIF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE feature_not_supported USING MESSAGE = 'idgen_number_rows() needs a transaction at READ COMMITTED',
      DETAIL = 'An older snapshot could hide rows whose numbers are taken.';
  ELSIF cardinality(per) > 32 THEN
    RAISE too_many_columns USING MESSAGE = 'per cannot have more than 32 columns';
  ELSIF col = ANY (per) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the numbered column cannot be in per';
  END IF;
  EXECUTE format('LOCK %s IN SHARE ROW EXCLUSIVE MODE', tbl);

  f := idgen_catalog.read_format(format);
  number := idgen_catalog.suitable_column(tbl, col, 'be numbered', '{text,varchar,bpchar,int2,int4,int8}',
                                          'Use text, varchar, char, smallint, integer or bigint.');
  per_numbers := ARRAY(SELECT idgen_catalog.suitable_column(
    tbl, name, 'name a series', E'{text,varchar,bpchar,int2,int4,int8,numeric,date,uuid,bool,name,"\\"char\\"",oid,anyenum}',
    'Use a string, an integer, numeric, uuid, idgen, boolean, date or an enum.') FROM unnest(per) name);
  PERFORM idgen_catalog.suitable_column(tbl, dated_by, 'date a number', '{date,timestamp,timestamptz}',
                                        'Use date, timestamp or timestamptz.') WHERE dated_by IS NOT NULL;
  IF only_when IS NOT NULL THEN
    only_when := idgen_catalog.condition_on_new(tbl, idgen_catalog.limited('only_when', only_when, 8192), callers_path);
  END IF;
  PERFORM idgen_catalog.require_room(tbl, number, f, zone);
  PERFORM idgen_catalog.require_free_column(member, col)
     FROM (SELECT tbl UNION ALL SELECT relid FROM pg_partition_tree(tbl)) family (member);

  series := idgen_catalog.limited('series name', coalesce(
    series, idgen_catalog.choose_series(tbl, col, per_numbers, idgen_catalog.length_of(f.period))), 1024);
  IF EXISTS (SELECT FROM idgen_catalog.numbering_trigger t WHERE (t.tbl, t.series) = ($1, $8)) THEN
    RAISE duplicate_object USING
      MESSAGE = format('%s already numbers a column of table %s', idgen_catalog.series_title(series), tbl);
  END IF;
  PERFORM idgen_catalog.require_length(idgen_catalog.series_title(series),
                                       idgen_catalog.kept_length(series, per_numbers), idgen_catalog.length_of(f.period));
  PERFORM idgen_catalog.create_triggers(tbl, col, per_numbers, dated_by, only_when, series, format, zone);

  -- No number can be drawn in a series with a longer name.
  SELECT count(CASE WHEN octet_length(name) <= 1024 AND highest IS NOT NULL
                 THEN idgen_catalog.raise_count(idgen_catalog.me(), name, highest) END), count(*)
    INTO matching, others
    FROM (SELECT n.series, max(value) FROM idgen_catalog.numbers_in(tbl, number, per_numbers, $8, format) n
           GROUP BY n.series, value / 1000000000 ORDER BY 1, 2) hit (name, highest);
  IF matching = 0 AND others > 0 THEN
    RAISE WARNING 'no value in column %.% matches format "%"', tbl, quote_ident(col), format
      USING HINT = 'Correct the format, or set the count with idgen_gapless_set.';
  END IF;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_number_rows(
    tbl regclass,
    col name,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    per name[] DEFAULT '{}',
    dated_by name DEFAULT NULL,
    only_when text DEFAULT NULL,
    series text DEFAULT NULL) RETURNS void
  LANGUAGE sql RETURN idgen_catalog.number_rows(
    tbl, col, format, zone, per, dated_by, only_when, series, current_setting('search_path'));

CREATE OR REPLACE FUNCTION @extschema@.idgen_stop_numbering(tbl regclass, col name) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number smallint;
  trigger name;
BEGIN
  PERFORM idgen_catalog.require_own_table(tbl);
  number := idgen_catalog.column_named(tbl, col);
  FOR trigger IN SELECT name FROM idgen_catalog.numbering_trigger t WHERE (t.tbl, t.col) = ($1, number) LOOP
    EXECUTE format('DROP TRIGGER %I ON %s', trigger, tbl);
  END LOOP;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('column "%s" of table %s is not numbered', col, tbl);
  END IF;
END $$;

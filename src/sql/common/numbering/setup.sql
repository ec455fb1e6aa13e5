-- idgen_number_rows and idgen_stop_numbering. They act with the caller's rights.

-- No index finds a trigger by its arguments, so the test for each must be cheap.
CREATE OR REPLACE FUNCTION idgen_catalog.numbers_a_column(stem text) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN EXISTS (SELECT FROM idgen_catalog.numbering_part WHERE is_for_rows AND argument_count = 1
                    AND tgargs = (SELECT convert_to(stem, getdatabaseencoding()) || decode('00', 'hex')));

-- A column with numbers goes on with the series that it had, or that last had its name, if it can. An
-- empty one belongs to a new table, which starts at 1.
CREATE OR REPLACE FUNCTION idgen_catalog.choose_series(setup idgen_catalog.setup, length text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
DECLARE
  stem constant text := format('%s.%I', (pg_identify_object('pg_class'::regclass, setup.tbl, 0)).identity, setup.col);
  own constant text := idgen_catalog.swap_stopped(
    idgen_catalog.me(), setup.tbl, idgen_catalog.column_named(setup.tbl, setup.col), NULL);
  candidate text;
  kept text;
  is_in_use boolean;
  earlier text;
  has_numbers boolean;
BEGIN
  FOR n IN 1 .. 2147483647 LOOP
    candidate := concat_ws('_', stem, nullif(n, 1));
    kept := idgen_catalog.kept_length(idgen_catalog.me(), candidate, cardinality(setup.per));
    is_in_use := idgen_catalog.numbers_a_column(candidate);
    EXIT WHEN kept IS NULL AND NOT is_in_use;
    earlier := CASE WHEN kept = length AND NOT is_in_use THEN candidate END;
  END LOOP;
  IF own IS NOT NULL AND idgen_catalog.kept_length(idgen_catalog.me(), own, cardinality(setup.per)) = length THEN
    earlier := own;
  END IF;
  EXECUTE format('SELECT EXISTS (SELECT FROM %s new WHERE NOT idgen_catalog.is_blank(%s))', setup.tbl,
                 idgen_catalog.number_sql(setup.tbl, setup.col, 'new')) INTO has_numbers;
  RETURN coalesce(CASE WHEN has_numbers THEN earlier END, candidate);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.with_series(setup idgen_catalog.setup, present text) RETURNS idgen_catalog.setup
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  length constant text := idgen_catalog.length_of((idgen_catalog.read_row_format(setup.format)).period);
BEGIN
  -- A series keeps one length of period, so a format with another gets a new one.
  IF setup.series IS NULL AND present IS NOT NULL
     AND coalesce(idgen_catalog.kept_length(idgen_catalog.me(), present, cardinality(setup.per)), length) = length THEN
    setup.series := present;
  ELSIF setup.series IS NULL THEN
    setup.series := idgen_catalog.choose_series(setup, length);
  END IF;
  PERFORM idgen_catalog.limited('series name', setup.series, 1024);
  IF EXISTS (SELECT FROM idgen_catalog.own_triggers(setup.tbl, setup.series) WHERE is_for_rows) THEN
    RAISE duplicate_object USING
      MESSAGE = format('%s already numbers a column of table %s', idgen_catalog.series_title(setup.series), setup.tbl);
  END IF;
  PERFORM idgen_catalog.require_length(idgen_catalog.series_title(setup.series),
    idgen_catalog.kept_length(idgen_catalog.me(), setup.series, cardinality(setup.per)), length);
  RETURN setup;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.number_rows(setup idgen_catalog.setup, callers_path text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
  caller constant oid := idgen_catalog.role_of(idgen_catalog.me());
  earlier idgen_catalog.setup;
  present text;
  before text[];
  is_repeated boolean := false;
  undo text;
BEGIN
  PERFORM idgen_catalog.require_owner(caller, setup.tbl), idgen_catalog.require_drawer(caller);
  IF NOT idgen_catalog.may_draw_gapless((idgen_catalog.table_named(setup.tbl)).relowner) THEN
    PERFORM idgen_catalog.refuse_row('owner', setup.tbl, NULL);
  ELSIF (idgen_catalog.table_named(setup.tbl)).relkind = 'f' THEN
    RAISE wrong_object_type USING MESSAGE = format('cannot number foreign table %s', setup.tbl),
      HINT = 'Number the table on its own server, where all its writes pass.';
  ELSIF idgen_catalog.is_on_citus_workers(setup.tbl) THEN
    RAISE feature_not_supported USING MESSAGE = format('cannot number table %s, which Citus keeps on its workers', setup.tbl),
      DETAIL = 'Each worker would count on its own.',
      HINT = format('Keep the table on the coordinator. To bring it back, run: SELECT undistribute_table(%L);', setup.tbl);
  END IF;
  EXECUTE format('LOCK %s IN SHARE ROW EXCLUSIVE MODE', setup.tbl);
  setup := idgen_catalog.with_printed_columns(setup);
  PERFORM idgen_catalog.require_suitable(setup);
  IF setup.condition IS NOT NULL THEN
    setup.condition := idgen_catalog.condition_on_new(
      setup.tbl, idgen_catalog.limited('only_when', setup.condition, 8192), callers_path);
  END IF;

  undo := idgen_catalog.lift_row_security(ARRAY(SELECT tbl FROM idgen_catalog.family_of(setup.tbl) WHERE NOT is_partition));
  earlier := idgen_catalog.setup_for(setup.tbl, setup.col);
  SELECT s.series, CASE WHEN idgen_catalog.is_whole(s.tbl, s.series) THEN idgen_catalog.trigger_definitions(s.tbl, s.series) END
    INTO present, before FROM idgen_catalog.numbering_state s
   WHERE s.tbl = setup.tbl AND s.series = earlier.series AND NOT is_inherited;
  BEGIN
    PERFORM idgen_catalog.drop_triggers(setup.tbl, present) WHERE present IS NOT NULL;
    PERFORM idgen_catalog.require_free_column(tbl, setup.col) FROM idgen_catalog.family_of(setup.tbl);
    setup := idgen_catalog.with_series(setup, present);
    -- A partition that has left a sealed table still has a trigger of its series.
    PERFORM idgen_catalog.drop_triggers(setup.tbl, setup.series);
    PERFORM idgen_catalog.create_for_family(setup);
    IF before = idgen_catalog.trigger_definitions(setup.tbl, setup.series) THEN
      RAISE SQLSTATE 'IDGEN';
    END IF;
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    is_repeated := true;
  END;

  -- Also if it was set up so already, since rows can come without triggers.
  PERFORM idgen_catalog.go_on_from_rows(setup);
  IF present = setup.series AND earlier.format IS NOT NULL
     AND (earlier.format, earlier.per, earlier.printed) <> (setup.format, setup.per, setup.printed) THEN
    PERFORM idgen_catalog.skip_lost_numbers(earlier, setup);
  END IF;
  -- An older snapshot could hide rows whose numbers are taken.
  IF current_setting('transaction_isolation') NOT LIKE 'read %' AND NOT is_repeated THEN
    PERFORM idgen_catalog.go_on_from_later_rows(setup.tbl, setup.series);
  END IF;
  EXECUTE undo;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_number_rows(
    tbl regclass,
    col name,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    per name[] DEFAULT '{}',
    dated_by name DEFAULT NULL,
    only_when text DEFAULT NULL,
    series text DEFAULT NULL,
    start_at bigint DEFAULT 1,
    sealed boolean DEFAULT false,
    in_order boolean DEFAULT false) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.number_rows(
    ROW(tbl, col, format, zone, ARRAY(SELECT unnest(per)), dated_by, NULL, only_when, series, start_at, sealed, in_order),
    current_setting('search_path'));
END;
COMMENT ON FUNCTION @extschema@.idgen_number_rows(regclass, name, text, text, name[], name, text, text, bigint, boolean, boolean) IS
  'makes a table fill a column with numbers that have no holes, or changes how it does';

CREATE OR REPLACE FUNCTION idgen_catalog.stop_numbering(tbl regclass, col name) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number smallint;
  stem text;
BEGIN
  PERFORM idgen_catalog.require_owner(idgen_catalog.role_of(idgen_catalog.me()), tbl);
  number := idgen_catalog.column_named(tbl, col);
  stem := (idgen_catalog.setup_for(tbl, col)).series;
  IF stem IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('column "%s" of table %s is not numbered', col, tbl);
  ELSIF EXISTS (SELECT FROM idgen_catalog.numbering_state s
                 WHERE s.tbl = stop_numbering.tbl AND series = stem AND is_inherited) THEN
    RAISE wrong_object_type USING MESSAGE = format('partition %s is numbered with its parent', tbl),
      HINT = 'Call idgen_stop_numbering for the table that was set up, or detach the partition.';
  END IF;
  PERFORM idgen_catalog.drop_triggers(tbl, stem), idgen_catalog.swap_stopped(idgen_catalog.me(), tbl, number, stem);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_stop_numbering(tbl regclass, col name) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.stop_numbering(tbl, col);
END;
COMMENT ON FUNCTION @extschema@.idgen_stop_numbering(regclass, name) IS
  'undoes idgen_number_rows; the numbers and the series stay';

-- idgen_gapless_drop. It looks at numbered tables with the caller's rights.

CREATE OR REPLACE FUNCTION idgen_catalog.drop_series(caller idgen_catalog.caller, series text) RETURNS boolean
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'admin', 'function idgen_gapless_drop');
  SELECT idgen_catalog.delete_series(series);
END;

-- Deleting the series first waits for those who are writing to it.
CREATE OR REPLACE FUNCTION idgen_catalog.drop_unused_series(wanted text) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off SET jit = off AS $$
DECLARE
  setup idgen_catalog.setup;
  undo text;
  example text;
BEGIN
  wanted := idgen_catalog.limited('series name', wanted, 1024);
  IF NOT idgen_catalog.drop_series(idgen_catalog.me(), wanted) THEN
    RETURN false;
  END IF;
  FOR setup IN SELECT * FROM idgen_catalog.setups_using(wanted) LOOP
    undo := idgen_catalog.lift_row_security(ARRAY[setup.tbl]);
    EXECUTE format('SELECT number FROM %s r WHERE serial IS NOT NULL LIMIT 1', idgen_catalog.rows_sql(setup, false, false, wanted))
      INTO example;
    EXECUTE undo;
    IF example IS NOT NULL THEN
      RAISE dependent_objects_still_exist USING
        MESSAGE = format('cannot drop %s, since table %s has its number "%s"', idgen_catalog.series_title(wanted), setup.tbl,
                         idgen_catalog.quotable(example)),
        HINT = 'Delete its rows first, or call idgen_stop_numbering.';
    END IF;
  END LOOP;
  RETURN true;
END $$;

-- One expression, which is inlined. Planning a statement would unpack a name that is too long.
CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  LANGUAGE sql
  RETURN CASE WHEN num_nulls(idgen_catalog.pin()) >= 0 THEN idgen_catalog.drop_unused_series(series) END;
COMMENT ON FUNCTION @extschema@.idgen_gapless_drop(text) IS
  'forgets a series of which no numbered table has a row; false if there is none';

-- Moving the series of a numbered column by hand, and the errors that advise it.

CREATE OR REPLACE FUNCTION idgen_catalog.working_setup(tbl regclass, col name) RETURNS idgen_catalog.setup
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setup idgen_catalog.setup;
BEGIN
  PERFORM idgen_catalog.column_named((idgen_catalog.table_named(tbl)).oid, col);
  setup := idgen_catalog.setup_for(tbl, col);
  IF setup.series IS NULL THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s is not numbered', col, tbl), HINT = 'Call idgen_number_rows first.';
  ELSIF setup.format IS NULL THEN
    PERFORM idgen_catalog.refuse_row('incomplete', tbl, NULL);
  END IF;
  RETURN setup;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.set_number(tbl regclass, col name, last bigint, per text[], at date)
  RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
  setup idgen_catalog.setup;
  f idgen_catalog.format;
  series text;
  period bigint;
  highest record;
  undo text;
BEGIN
  PERFORM idgen_catalog.require_owner(idgen_catalog.role_of(idgen_catalog.me()), tbl),
          idgen_catalog.require_given('last', last IS NOT NULL);
  setup := idgen_catalog.working_setup(tbl, col);
  f := idgen_catalog.read_row_format(setup.format);
  series := idgen_catalog.series_named(setup, per);
  period := idgen_catalog.period_of(f, CASE WHEN at IS NULL THEN idgen_catalog.today(f, setup.zone)
    ELSE idgen_catalog.date_for(f, setup.zone, ROW(extract(epoch FROM at) * 1000, true)) END);
  IF idgen_catalog.move_count(idgen_catalog.me(), series, period, last, NULL) > last OR setup.in_order THEN
    undo := idgen_catalog.lift_row_security(ARRAY(SELECT source.tbl FROM idgen_catalog.sources_of(setup.series) source));
    highest := idgen_catalog.highest_number(setup, series, period);
    EXECUTE undo;
    IF highest.count > last THEN
      RAISE invalid_parameter_value USING
        MESSAGE = format('%s cannot go back to %s, since a row has %s', idgen_catalog.series_title(series), last,
                         highest.count),
        HINT = 'Delete the rows with higher numbers first.';
    END IF;
    PERFORM idgen_catalog.move_count(idgen_catalog.me(), series, period, last, coalesce(highest.dated_at, '-infinity'));
  END IF;
  RETURN last;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_set_number(
    tbl regclass, col name, last bigint, per text[] DEFAULT '{}', at date DEFAULT NULL) RETURNS bigint
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.set_number(tbl, col, last, per, at);
END;
COMMENT ON FUNCTION @extschema@.idgen_set_number(regclass, name, bigint, text[], date) IS
  'makes a numbered column''s series go on above last, in one period; what it skips is no hole';

CREATE OR REPLACE FUNCTION idgen_catalog.set_number_call(setup idgen_catalog.setup, series text, last bigint, at date)
  RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET DateStyle = ISO
  RETURN format('SELECT %s.idgen_set_number(%L::regclass, %L, %s, %L%s);', idgen_catalog.home(), setup.tbl, setup.col,
                last, idgen_catalog.values_in(series, setup.series), ', ' || quote_literal(at));

-- Citus hides its shards, which have copies of the triggers, only from a function that is not inlined.
CREATE OR REPLACE FUNCTION idgen_catalog.setups_using(wanted text) RETURNS SETOF idgen_catalog.setup
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT setup.*
    FROM (SELECT * FROM idgen_catalog.numbering_state
           WHERE starts_with(wanted || '/', series || '/') AND NOT is_inherited OFFSET 0) s,
         idgen_catalog.setup_of(s.tbl, s.series) setup
   WHERE idgen_catalog.is_series_of(wanted, s.series, cardinality(per)) AND idgen_catalog.may_draw_gapless(owner)
     AND NOT pg_is_other_temp_schema((idgen_catalog.table_named(s.tbl)).relnamespace) OFFSET 0;
END;

-- A series that idgen_gapless_set began with another length of period would refuse the column's rows.
CREATE OR REPLACE FUNCTION idgen_catalog.require_fitting_period(wanted text, period bigint, last bigint) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setup idgen_catalog.setup;
BEGIN
  SELECT * INTO setup FROM idgen_catalog.setups_using(wanted)
   WHERE idgen_catalog.length_of((idgen_catalog.read_row_format(format)).period) <> idgen_catalog.length_of(period);
  IF FOUND THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('%s numbers table %s, whose format has another period', idgen_catalog.series_title(wanted), setup.tbl),
      HINT = 'Run ' || idgen_catalog.set_number_call(setup, wanted, last, NULL);
  END IF;
END $$;

-- After a statement has stored no row with a number that was proposed. If a unique index was the cause,
-- ON CONFLICT would skip all further rows of the series too.
CREATE OR REPLACE FUNCTION idgen_catalog.require_unused(
    of_table regclass, stem text, series text, period bigint, number text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setup idgen_catalog.setup;
  is_taken boolean;
BEGIN
  IF NOT EXISTS (SELECT FROM idgen_catalog.numbering_part p JOIN pg_index ON indrelid = tbl
                  WHERE tbl = of_table AND p.series = stem AND is_record AND indisunique AND tgattr[0] = ANY (indkey)
                    AND has_table_privilege(tbl, 'SELECT')) THEN
    RETURN;
  END IF;
  setup := idgen_catalog.setup_of(of_table, stem);
  EXECUTE 'SELECT EXISTS ' || idgen_catalog.rows_sql(setup, false, false, series, format('new.%I = %L', setup.col, number))
    INTO is_taken;
  IF is_taken THEN
    RAISE unique_violation USING
      MESSAGE = format('number "%s" is next in its series, but a row of table %s has it', number, of_table),
      DETAIL = 'That row came while the triggers were off, so ON CONFLICT would skip all new rows.',
      HINT = 'As the table''s owner, run ' || idgen_catalog.set_number_call(
        setup, series, (idgen_catalog.highest_number(setup, series, period)).count,
        CASE WHEN period <> 0 THEN idgen_catalog.start_of(idgen_catalog.read_row_format(setup.format), period)::date END);
  END IF;
END $$;

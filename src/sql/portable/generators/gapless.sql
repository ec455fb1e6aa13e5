CREATE OR REPLACE FUNCTION idgen_catalog.own_count(series text, period bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN NULL::bigint;

CREATE OR REPLACE FUNCTION idgen_catalog.as_moment(at anyelement) RETURNS idgen_catalog.moment
  LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  type constant regtype := pg_typeof(coalesce(at, NULL));
BEGIN
  IF type IN ('date', 'timestamp') THEN
    RETURN ROW(idgen_catalog.unix_ms(at::timestamp AT TIME ZONE 'UTC'), true);
  ELSIF type IN ('timestamptz', 'text') THEN
    -- The cast's error would quote all of a text.
    IF type = 'text'::regtype THEN
      PERFORM idgen_catalog.limited('at', at::text, 256);
    END IF;
    RETURN ROW(idgen_catalog.unix_ms(at::timestamptz), false);
  END IF;
  RAISE datatype_mismatch USING MESSAGE = format('a value of type %s cannot date a number', type),
    HINT = 'Use date, timestamp or timestamptz.';
END $$;

-- Midnight in the connection's TimeZone is what a date becomes as it is cast, so it could mean either day.
CREATE OR REPLACE FUNCTION idgen_catalog.date_given(f idgen_catalog.format, zone text, at idgen_catalog.moment)
  RETURNS timestamp
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  day constant timestamp := idgen_catalog.date_for(f, zone, at);
  instant constant timestamptz := idgen_catalog.time_at(at.unix_ms::bigint);
BEGIN
  IF NOT at.is_on_calendar AND f.period <> 'hour' AND instant = instant::date
     AND at.unix_ms <> idgen_catalog.unix_ms(now()) THEN
    IF instant::date <> day::date AND idgen_catalog.print_number(f, day, 0, 1)
                                      <> idgen_catalog.print_number(f, instant::date, 0, 1) THEN
      RAISE invalid_parameter_value USING
        MESSAGE = 'the time is midnight in the connection''s TimeZone, but on another day in the number''s zone',
        HINT = 'Pass a date as a value of type date, or a time as a timestamp in the number''s zone.';
    END IF;
  END IF;
  RETURN day;
END $$;

-- `at` is polymorphic, since a timestamptz no longer shows that it was a date. A literal comes as text.
CREATE OR REPLACE FUNCTION idgen_catalog.draw_gapless(
    caller idgen_catalog.caller, series text, format text, zone text, at anycompatible) RETURNS text
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_gapless(text, text, text, anycompatible)');
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  day constant timestamp := idgen_catalog.date_given(f, zone, idgen_catalog.as_moment(at));
  node constant integer := idgen_catalog.drawing_node('idgen_gapless()');
  claim constant idgen_catalog.claim := idgen_catalog.hold(series, idgen_catalog.period_of(f, day), NULL, 1);
BEGIN
  PERFORM idgen_catalog.take_count(claim, NULL);
  RETURN idgen_catalog.print_number(f, day, node, claim.count);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless(
    series text, format text DEFAULT '{0}', zone text DEFAULT 'UTC', at anycompatible DEFAULT now())
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.draw_gapless(idgen_catalog.me(), series, format, zone, at);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.set_gapless(
    caller idgen_catalog.caller, series text, last bigint, format text, zone text, at anycompatible) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean :=
    idgen_catalog.require_right(caller, 'admin', 'idgen_gapless_set(text, bigint, text, text, anycompatible)');
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  day constant timestamp := idgen_catalog.date_given(
    f, coalesce(zone, idgen_catalog.zone_of_series(series, format)), idgen_catalog.as_moment(at));
BEGIN
  PERFORM idgen_catalog.drawing_node('idgen_gapless_set()');
  RETURN idgen_catalog.raise_to(series, idgen_catalog.period_of(f, day), last);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_set(
    series text, last bigint, format text DEFAULT '{0}', zone text DEFAULT NULL,
    at anycompatible DEFAULT now()) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.set_gapless(idgen_catalog.me(), series, last, format, zone, at);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.delete_series(series text) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key constant text COLLATE "C" := idgen_catalog.limited('series name', series, 1024);
BEGIN
  DELETE FROM idgen_catalog.gapless_series s WHERE s.series = key;
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  DELETE FROM idgen_catalog.gapless_count c WHERE c.series = key;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.series_title(series text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN 'series "' || idgen_catalog.quotable(series) || '"';

-- Holds the series until commit, and moves the period's count up to `lowest`. Returns the count.
CREATE OR REPLACE FUNCTION idgen_catalog.hold_count(name text, wanted bigint, lowest bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_sort = off
  SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
  key constant text COLLATE "C" := idgen_catalog.limited('series name', name, 1024);
  length constant text := idgen_catalog.length_of(wanted);
  kept text;
  count bigint;
BEGIN
  LOOP
    SELECT period_length INTO kept FROM idgen_catalog.gapless_series WHERE series = key FOR UPDATE;
    EXIT WHEN FOUND;
    INSERT INTO idgen_catalog.gapless_series VALUES (key, length, pg_current_xact_id()) ON CONFLICT DO NOTHING;
  END LOOP;
  UPDATE idgen_catalog.gapless_series SET holder = pg_current_xact_id()
   WHERE series = key AND holder <> pg_current_xact_id();
  IF kept <> length THEN
    PERFORM idgen_catalog.require_length(idgen_catalog.series_title(key), kept, length);
  END IF;

  SELECT last INTO count FROM idgen_catalog.gapless_count
   WHERE series = key AND period = wanted ORDER BY last DESC LIMIT 1;
  IF count IS NULL AND lowest IS NOT NULL THEN
    INSERT INTO idgen_catalog.gapless_count VALUES (key, wanted, lowest);
  ELSIF lowest > count THEN
    UPDATE idgen_catalog.gapless_count SET last = lowest WHERE (series, period, last) = (key, wanted, count);
  END IF;
  RETURN greatest(count, lowest, 0);
END $$;

-- `at` is polymorphic, since a timestamptz no longer shows that it was a date. A literal comes as text.
CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless(
    series text, format text DEFAULT '{0}', zone text DEFAULT 'UTC', at anycompatible DEFAULT now())
  RETURNS text
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  day constant timestamp := idgen_catalog.date_for(f, zone, idgen_catalog.as_moment(at));
  period constant bigint := idgen_catalog.period_of(f, day);
  node constant integer := idgen_catalog.drawing_node('idgen_gapless()');
  count constant bigint := idgen_catalog.next_count(
    idgen_catalog.series_title(series), idgen_catalog.hold_count(series, period, NULL));
BEGIN
  RETURN idgen_catalog.print_number(f, day, node, idgen_catalog.hold_count(series, period, count));
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_set(
    series text, last bigint, format text DEFAULT '{0}', zone text DEFAULT 'UTC',
    at anycompatible DEFAULT now()) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  count constant bigint := idgen_catalog.in_range('count', last, 0, 999999999);
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  day constant timestamp := idgen_catalog.date_for(f, zone, idgen_catalog.as_moment(at));
BEGIN
  PERFORM idgen_catalog.drawing_node('idgen_gapless_set()');
  RETURN idgen_catalog.hold_count(series, idgen_catalog.period_of(f, day), count);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key constant text COLLATE "C" := idgen_catalog.limited('series name', series, 1024);
BEGIN
  PERFORM idgen_catalog.require_privileges();
  DELETE FROM idgen_catalog.gapless_series s WHERE s.series = key;
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  DELETE FROM idgen_catalog.gapless_count c WHERE c.series = key;
  RETURN true;
END $$;

CREATE OR REPLACE VIEW @extschema@.idgen_gapless_series AS
  SELECT series, period_length, nullif(period, 0) AS period, last
    FROM idgen_catalog.gapless_series JOIN idgen_catalog.gapless_count USING (series);

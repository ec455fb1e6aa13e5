-- The zone for a call that sets a count and names none. In any other zone than the one that draws, it
-- could set another day's count.

-- A NULL is a zone that is no constant.
CREATE OR REPLACE FUNCTION idgen_catalog.only_zone(owner text, zones text[]) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF array_position(zones, NULL) > 0 OR (SELECT count(DISTINCT idgen_catalog.folded(zone)) FROM unnest(zones) zone) <> 1 THEN
    RAISE invalid_parameter_value USING MESSAGE = format('cannot tell the time zone of %s', owner),
      DETAIL = CASE zones WHEN '{}' THEN 'No column default passes it to idgen_serial.'
                          ELSE 'The columns that draw from it do not name one constant zone.' END,
      HINT = 'Pass the zone in which its numbers are drawn, such as ''UTC''.';
  END IF;
  RETURN zones[1];
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.zone_of_serial(wanted regclass, format text) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
  SET standard_conforming_strings = on AS $$
DECLARE
  f constant idgen_catalog.format := CASE WHEN wanted IS NOT NULL THEN idgen_catalog.read_format(format) END;
  calls jsonb[];
BEGIN
  -- What is no sequence gets its error from the caller.
  IF NOT EXISTS (SELECT FROM pg_sequence WHERE seqrelid = wanted) OR NOT idgen_catalog.has_date(f) THEN
    RETURN 'UTC';
  END IF;
  calls := ARRAY(
    SELECT call
      FROM pg_depend, LATERAL (
             SELECT idgen_catalog.default_of(adrelid, adnum) FROM pg_attrdef d WHERE (d.tableoid, d.oid) = (classid, objid)
             UNION ALL
             SELECT pg_get_expr(typdefaultbin, 0) FROM pg_type t WHERE (t.tableoid, t.oid) = (classid, objid)) given (expression),
           idgen_catalog.generator_call(expression, 'idgen_serial') call
     WHERE (refclassid, refobjid) = ('pg_class'::regclass, wanted) AND call ->> 'seq' = wanted::text);
  -- On a sequence that is yet unused, the wrong length of period would stay, and every insert fail.
  PERFORM idgen_catalog.require_length(format('sequence %s', wanted), idgen_catalog.length_of((idgen_catalog.read_format(call ->> 'format')).period),
                                       idgen_catalog.length_of(f.period))
     FROM unnest(calls) call WHERE call ->> 'format' IS NOT NULL;
  RETURN idgen_catalog.only_zone(format('sequence %s', wanted), ARRAY(SELECT call ->> 'zone' FROM unnest(calls) call));
END $$;

-- A series that no column draws from has the zone that idgen_gapless has by default.
CREATE OR REPLACE FUNCTION idgen_catalog.zone_of_series(wanted text, given_format text) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  zones text[];
BEGIN
  IF idgen_catalog.has_date(idgen_catalog.read_format(given_format)) AND octet_length(wanted) <= 1024 THEN
    SELECT array_agg(zone) INTO zones FROM (
      SELECT zone FROM idgen_catalog.setups_using(wanted) WHERE format IS NOT NULL
      UNION ALL
      SELECT idgen_catalog.generator_call(idgen_catalog.default_of(tbl, idgen_catalog.column_named(tbl, col)), 'idgen_gapless') ->> 'zone'
        FROM idgen_catalog.gapless_defaults()
       WHERE series = wanted AND idgen_catalog.may_draw_gapless((idgen_catalog.table_named(tbl)).relowner)) drawing;
  END IF;
  RETURN idgen_catalog.only_zone(idgen_catalog.series_title(wanted), coalesce(zones, '{UTC}'));
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_serial_set(seq regclass, last bigint, format text, zone text DEFAULT NULL)
  RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.set_serial(seq, last, format, CASE WHEN zone IS NULL
                        THEN idgen_catalog.zone_of_serial(seq, format) ELSE zone END);
COMMENT ON FUNCTION @extschema@.idgen_serial_set(regclass, bigint, text, text) IS
  'moves this period''s count up to last, never back, and returns it';

-- In any other zone than the one that draws, it could set another day's count.
CREATE OR REPLACE FUNCTION idgen_catalog.zone_of_serial(wanted regclass, format text) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
DECLARE
  zones text[];
BEGIN
  IF wanted IS NULL OR NOT idgen_catalog.has_date(idgen_catalog.read_format(format)) THEN
    RETURN 'UTC';
  END IF;
  SELECT array_agg(DISTINCT ('{"zone": "UTC"}' || call) ->> 'zone') INTO zones
    FROM pg_depend, LATERAL (
           SELECT idgen_catalog.default_of(adrelid, adnum) FROM pg_attrdef d WHERE (d.tableoid, d.oid) = (classid, objid)
           UNION ALL SELECT pg_get_expr(typdefaultbin, 0) FROM pg_type t WHERE (t.tableoid, t.oid) = (classid, objid)) given (expression),
         idgen_catalog.call_in(expression, 'idgen_serial', '{seq,format,zone}') call
   WHERE (refclassid, refobjid) = ('pg_class'::regclass, wanted) AND call ->> 'seq' = wanted::text;
  IF zones IS NULL OR array_position(zones, NULL) > 0
     OR (SELECT count(DISTINCT idgen_catalog.folded(zone)) FROM unnest(zones) zone) > 1 THEN
    RAISE invalid_parameter_value USING MESSAGE = format('cannot tell the time zone of sequence %s', wanted),
      DETAIL = CASE WHEN zones IS NULL THEN 'No column default passes it to idgen_serial.'
                    ELSE 'The column defaults that pass it to idgen_serial do not name one constant zone.' END,
      HINT = 'Pass the zone in which its numbers are drawn, such as ''UTC''.';
  END IF;
  RETURN zones[1];
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_serial_set(seq regclass, last bigint, format text, zone text DEFAULT NULL)
  RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.set_serial(seq, last, format, CASE WHEN zone IS NULL
                        THEN idgen_catalog.zone_of_serial(seq, format) ELSE zone END);
COMMENT ON FUNCTION @extschema@.idgen_serial_set(regclass, bigint, text, text) IS
  'moves this period''s count up to last, never back, and returns it';

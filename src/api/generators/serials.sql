CREATE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC')
  RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_serial(regclass, text, text) IS
  'a serial number that starts again in each period';

CREATE FUNCTION @extschema@.idgen_serial_set(
    seq regclass,
    last bigint,
    format text,
    zone text DEFAULT 'UTC') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_serial_set(regclass, bigint, text, text) IS
  'moves this period''s count up to last, never back, and returns it';


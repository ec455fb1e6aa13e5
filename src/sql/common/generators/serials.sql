COMMENT ON FUNCTION @extschema@.idgen_serial(regclass, text, text) IS
  'a serial number that starts again in each period';
COMMENT ON FUNCTION @extschema@.idgen_serial_set(regclass, bigint, text, text) IS
  'moves this period''s count up to last, never back, and returns it';

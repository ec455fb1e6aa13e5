COMMENT ON FUNCTION @extschema@.idgen_snowflake_parts(bigint, text) IS 'the fields of a snowflake';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_time(bigint, text) IS 'the time of a snowflake';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_min(timestamptz, text) IS
  'the lowest snowflake of a moment';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_make(timestamptz, integer, integer, text) IS
  'the snowflake that has these fields';

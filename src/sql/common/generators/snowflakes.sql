COMMENT ON FUNCTION @extschema@.idgen_snowflake(text) IS 'a new snowflake';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) IS
  'moves one layout past this id, for good; returns its position';

COMMENT ON FUNCTION @extschema@.idgen_create_key(text, bytea) IS
  'stores an AES key for masks, random by default';
COMMENT ON FUNCTION @extschema@.idgen_drop_key(text) IS 'drops a key for good';

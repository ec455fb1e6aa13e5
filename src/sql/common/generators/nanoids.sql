COMMENT ON FUNCTION @extschema@.idgen_nanoid(integer, text) IS 'random characters of an alphabet, each equally likely';

COMMENT ON FUNCTION @extschema@.idgen_edition() IS 'native or portable';

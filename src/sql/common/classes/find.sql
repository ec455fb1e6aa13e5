COMMENT ON FUNCTION @extschema@.idgen_classes() IS
  'each table whose primary key is one idgen column, with its class if that is known';
COMMENT ON FUNCTION @extschema@.idgen_find(@extschema@.idgen) IS
  'the row that has this key, in any table that the caller may read';

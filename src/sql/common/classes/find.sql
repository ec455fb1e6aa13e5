COMMENT ON FUNCTION @extschema@.idgen_classes() IS
  'each table whose primary key is one column of high-low ids, with its class if that is known';
COMMENT ON FUNCTION @extschema@.idgen_find(@any_id@) IS
  'the row that has this key, in any table that the caller may read';

CREATE FUNCTION @extschema@.idgen_classes() RETURNS TABLE (class text, tbl regclass, col name)
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_classes() IS
  'each table whose primary key is one idgen column, with its class if that is known';

CREATE FUNCTION @extschema@.idgen_find(id @extschema@.idgen) RETURNS TABLE (tbl regclass, data jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT ROWS 1 COST 1000;
COMMENT ON FUNCTION @extschema@.idgen_find(@extschema@.idgen) IS
  'the row that has this key, in any table that the caller may read';


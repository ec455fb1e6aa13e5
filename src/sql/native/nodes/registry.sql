CREATE OR REPLACE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;

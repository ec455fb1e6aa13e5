CREATE OR REPLACE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  AS 'MODULE_PATHNAME', 'guarded_idgen_register_node' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_set_node(node integer) RETURNS void
  AS 'MODULE_PATHNAME', 'guarded_idgen_set_node' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_current_node() RETURNS integer
  AS 'MODULE_PATHNAME', 'guarded_idgen_current_node' LANGUAGE c STABLE PARALLEL RESTRICTED;

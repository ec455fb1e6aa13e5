CREATE OR REPLACE FUNCTION @extschema@.idgen_create_key(name text, secret bytea DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME', 'guarded_idgen_create_key' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_drop_key(name text) RETURNS void
  AS 'MODULE_PATHNAME', 'guarded_idgen_drop_key' LANGUAGE c VOLATILE;

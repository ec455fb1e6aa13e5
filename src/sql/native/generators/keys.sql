CREATE OR REPLACE FUNCTION @extschema@.idgen_create_key(name text, secret bytea DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME', 'guarded_idgen_create_key' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_drop_key(name text) RETURNS void
  AS 'MODULE_PATHNAME', 'guarded_idgen_drop_key' LANGUAGE c VOLATILE;

-- A worker would go on masking with it, also once the coordinator had a new key of that name.
CREATE OR REPLACE FUNCTION idgen_catalog.require_key_off_workers(key text) RETURNS void
  LANGUAGE sql SET search_path = pg_catalog, pg_temp
  RETURN idgen_catalog.require_workers_first(
    format('cannot drop key "%s"', key), format('SELECT FROM idgen_catalog.key WHERE name = %L::text', key),
    format('idgen_drop_key(%L::text)', key));

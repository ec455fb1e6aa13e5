CREATE OR REPLACE FUNCTION idgen_catalog.stamp(OUT system_id bigint, OUT database oid, OUT timeline oid)
  AS 'MODULE_PATHNAME', 'idgen_stamp' LANGUAGE c STABLE;
COMMENT ON FUNCTION idgen_catalog.stamp() IS
  'where a row is being written: cluster, database and timeline';

CREATE OR REPLACE FUNCTION idgen_catalog.announce() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_announce' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.announce() IS
  'tells all connections that a restore or a subscription has changed a table';

CREATE OR REPLACE FUNCTION idgen_catalog.home() RETURNS regnamespace
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN (SELECT extnamespace FROM pg_extension WHERE extname = 'idgen');
COMMENT ON FUNCTION idgen_catalog.home() IS 'the schema of idgen''s functions';

CREATE OR REPLACE FUNCTION @extschema@.idgen_edition() RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN 'native';

-- Keeps the extension from being dropped, and refuses a database that must be updated first.
CREATE OR REPLACE FUNCTION idgen_catalog.pin() RETURNS void
  AS 'MODULE_PATHNAME', 'idgen_pin' LANGUAGE c STABLE;

CREATE OR REPLACE FUNCTION idgen_catalog.installer() RETURNS regrole
  LANGUAGE sql STABLE PARALLEL SAFE RETURN (SELECT extowner FROM pg_extension WHERE extname = 'idgen');

-- In a script too they are users' grants, which pg_dump keeps. idgen's event trigger does not follow them.
CREATE OR REPLACE FUNCTION idgen_catalog.run_grants(statements text, grantor oid DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME', 'idgen_run_grants' LANGUAGE c VOLATILE;

-- A row counts only in the database whose stamp it bears. Any other shows that this is a copy.
CREATE TABLE idgen_catalog.node (
  node integer NOT NULL CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL,
  system_id bigint NOT NULL,
  database oid NOT NULL
) USING heap;
ALTER TABLE idgen_catalog.node REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON idgen_catalog.node
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.node ENABLE ALWAYS TRIGGER announce;
GRANT SELECT, INSERT ON idgen_catalog.node TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.node', '');

CREATE FUNCTION @extschema@.idgen_set_node(node integer) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_set_node(integer) IS 'numbers this database, from commit on';
REVOKE ALL ON FUNCTION @extschema@.idgen_set_node(integer) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_set_node(integer)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_current_node() RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_current_node() IS 'this database''s node number, or NULL';
REVOKE ALL ON FUNCTION @extschema@.idgen_current_node() FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_current_node()
  TO pg_database_owner WITH GRANT OPTION;


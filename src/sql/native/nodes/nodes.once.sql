-- A row counts only in the database whose stamp it bears. Any other shows that this is a copy, of
-- the node that was numbered last.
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
SELECT pg_extension_config_dump('idgen_catalog.node', '');

SELECT pg_extension_config_dump('idgen_catalog.registry', '');

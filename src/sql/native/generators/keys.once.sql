-- No unique index: nodes that share a key may all replicate into one database.
CREATE TABLE idgen_catalog.key (
  name text NOT NULL,
  secret bytea NOT NULL
) USING heap;
-- Keeps the secrets out of pg_stats.
ALTER TABLE idgen_catalog.key ALTER secret SET STATISTICS 0;
ALTER TABLE idgen_catalog.key REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON idgen_catalog.key
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.key ENABLE ALWAYS TRIGGER announce;
SELECT pg_extension_config_dump('idgen_catalog.key', '');

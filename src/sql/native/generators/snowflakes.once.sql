-- Mirrored by ClockRow. Rows change in place, so nothing may index or UPDATE this table.
-- Times are Unix milliseconds.
CREATE TABLE idgen_catalog.clock (
  reserved_until bigint NOT NULL DEFAULT 0 CHECK (reserved_until BETWEEN 0 AND 4.6e18),
  inherited_until bigint NOT NULL DEFAULT 0 CHECK (inherited_until BETWEEN 0 AND reserved_until),
  memory_id bigint NOT NULL DEFAULT 0,
  system_id bigint NOT NULL DEFAULT (idgen_catalog.stamp()).system_id,
  database oid NOT NULL DEFAULT (idgen_catalog.stamp()).database,
  timeline oid NOT NULL DEFAULT (idgen_catalog.stamp()).timeline
) USING heap;
INSERT INTO idgen_catalog.clock DEFAULT VALUES;
ALTER TABLE idgen_catalog.clock REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT ON idgen_catalog.clock
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.clock ENABLE ALWAYS TRIGGER announce;
SELECT pg_extension_config_dump('idgen_catalog.clock', '');

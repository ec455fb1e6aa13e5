-- Mirrored by LayoutClockRow, and changed in place too: the marks of layouts that were moved ahead.
CREATE TABLE idgen_catalog.layout_clock (
  reserved_until bigint NOT NULL CHECK (reserved_until BETWEEN 0 AND 4.6e18),
  epoch bigint NOT NULL,
  tick smallint NOT NULL,
  time_bits smallint NOT NULL,
  node_bits smallint NOT NULL,
  counter_bits smallint NOT NULL,
  node_lowest boolean NOT NULL,
  absorbed boolean NOT NULL
) USING heap;
ALTER TABLE idgen_catalog.layout_clock REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT ON idgen_catalog.layout_clock
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.layout_clock ENABLE ALWAYS TRIGGER announce;
SELECT pg_extension_config_dump('idgen_catalog.layout_clock', '');

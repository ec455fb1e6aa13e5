-- Mirrored by SessionRow. Rows change in place, so nothing may index or UPDATE this table.
-- Node -1 is standalone. Only rows in state 'f', frontiers, count: the columns are those that dumps
-- name, and a subscription to version 1.0 brings its parked sessions in the other states.
CREATE TABLE idgen_catalog.session (
  session bigint NOT NULL DEFAULT 1 CHECK (session BETWEEN 1 AND 2176782336),
  next_counter bigint NOT NULL DEFAULT 0 CHECK (next_counter BETWEEN 0 AND 2176782335),
  retired_below bigint NOT NULL DEFAULT 0 CHECK (retired_below BETWEEN 0 AND session),
  since timestamptz NOT NULL DEFAULT now(),
  system_id bigint NOT NULL DEFAULT (idgen_catalog.stamp()).system_id,
  database oid NOT NULL DEFAULT (idgen_catalog.stamp()).database,
  timeline oid NOT NULL DEFAULT (idgen_catalog.stamp()).timeline,
  node integer NOT NULL DEFAULT -1 CHECK (node BETWEEN -1 AND 1023),
  state "char" NOT NULL DEFAULT 'f' CHECK (state IN ('f', 'p', 'c'))
) USING heap;
INSERT INTO idgen_catalog.session DEFAULT VALUES;
ALTER TABLE idgen_catalog.session REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT ON idgen_catalog.session
  FOR EACH ROW WHEN (new.state = 'f') EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER announce;
SELECT pg_extension_config_dump('idgen_catalog.session', $$WHERE state = 'f'$$);
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.session
  FOR EACH ROW WHEN (new.state <> 'f') EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER discard_echo;

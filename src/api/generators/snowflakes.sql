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
GRANT SELECT, INSERT ON idgen_catalog.clock TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.clock', '');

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
GRANT SELECT, INSERT ON idgen_catalog.layout_clock TO pg_database_owner WITH GRANT OPTION;
-- It holds no secret, and a backup role that was given the schema before the update must read it.
GRANT SELECT ON idgen_catalog.layout_clock TO PUBLIC;
SELECT pg_extension_config_dump('idgen_catalog.layout_clock', '');

CREATE FUNCTION @extschema@.idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_snowflake(text) IS 'a new snowflake';

CREATE FUNCTION @extschema@.idgen_snowflake_advance(id bigint, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) IS
  'moves one layout past this id, for good; returns its position';
REVOKE ALL ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_snowflake_parts(
    id bigint,
    layout text DEFAULT 'twitter',
    OUT at timestamptz,
    OUT node integer,
    OUT counter integer)
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_parts(bigint, text) IS 'the fields of a snowflake';

CREATE FUNCTION @extschema@.idgen_snowflake_time(id bigint, layout text DEFAULT 'twitter')
  RETURNS timestamptz
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_time(bigint, text) IS 'the time of a snowflake';

CREATE FUNCTION @extschema@.idgen_snowflake_min(at timestamptz, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_min(timestamptz, text) IS
  'the lowest snowflake of a moment';

CREATE FUNCTION @extschema@.idgen_snowflake_make(
    at timestamptz,
    node integer,
    counter integer,
    layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_make(timestamptz, integer, integer, text) IS
  'the snowflake that has these fields';


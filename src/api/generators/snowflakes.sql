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

CREATE FUNCTION @extschema@.idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake(text) IS 'a new snowflake';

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


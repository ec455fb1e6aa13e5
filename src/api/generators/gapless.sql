-- The row of a series is its lock. There is no foreign key, so tables restore in any order.
CREATE TABLE idgen_catalog.gapless_series (
  series text COLLATE "C" PRIMARY KEY,
  period_length text NOT NULL
);
GRANT SELECT, INSERT ON idgen_catalog.gapless_series TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.gapless_series', '');

-- A period is the digits of its date, such as 201711, or 0 for none. core/period.hpp has them all.
CREATE TABLE idgen_catalog.gapless_count (
  series text COLLATE "C",
  period bigint,
  last bigint NOT NULL CHECK (last >= 0),
  PRIMARY KEY (series, period)
);
GRANT SELECT, INSERT ON idgen_catalog.gapless_count TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.gapless_count', '');

CREATE FUNCTION idgen_catalog.merge_gapless() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_merge_gapless' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.merge_gapless() IS
  'merges a restored series or count with the one that is there; the greater count wins';
REVOKE ALL ON FUNCTION idgen_catalog.merge_gapless() FROM PUBLIC;
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.gapless_series
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_series ENABLE ALWAYS TRIGGER merge;
CREATE TRIGGER merge BEFORE INSERT OR UPDATE ON idgen_catalog.gapless_count
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_count ENABLE ALWAYS TRIGGER merge;

CREATE FUNCTION idgen_catalog.gapless_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'idgen_gapless_support' LANGUAGE c STRICT;
COMMENT ON FUNCTION idgen_catalog.gapless_support(internal) IS
  'passes a date or a timestamp to a gapless function without a cast to timestamptz';

CREATE FUNCTION idgen_catalog.own_count(series text, period bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_own_count' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_catalog.own_count(text, bigint) IS
  'a count that this transaction will write as it commits, or NULL';

CREATE FUNCTION @extschema@.idgen_gapless(
    series text,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    at timestamptz DEFAULT now()) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;
COMMENT ON FUNCTION @extschema@.idgen_gapless(text, text, text, timestamptz) IS
  'the next number of a series with no holes; holds the series until commit';
REVOKE ALL ON FUNCTION @extschema@.idgen_gapless(text, text, text, timestamptz) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_gapless(text, text, text, timestamptz)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_gapless_set(
    series text,
    last bigint,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    at timestamptz DEFAULT now()) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;
COMMENT ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz) IS
  'moves a period''s count up to last, never back, and returns it';
REVOKE ALL ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION @extschema@.idgen_gapless_drop(text) IS 'forgets a series; false if there is none';
REVOKE ALL ON FUNCTION @extschema@.idgen_gapless_drop(text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_gapless_drop(text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE VIEW @extschema@.idgen_gapless_series AS
  SELECT series, s.period_length, nullif(c.period, 0) AS period,
         coalesce(idgen_catalog.own_count(series, c.period), c.last) AS last
    FROM idgen_catalog.gapless_series s JOIN idgen_catalog.gapless_count c USING (series);
COMMENT ON VIEW @extschema@.idgen_gapless_series IS 'the last number of each series and period';
GRANT SELECT ON @extschema@.idgen_gapless_series TO pg_database_owner WITH GRANT OPTION;
GRANT SELECT ON @extschema@.idgen_gapless_series TO pg_monitor;


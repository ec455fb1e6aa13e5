CREATE OR REPLACE FUNCTION idgen_catalog.gapless_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'idgen_gapless_support' LANGUAGE c STRICT;
COMMENT ON FUNCTION idgen_catalog.gapless_support(internal) IS
  'passes a date or a timestamp to a gapless function without a cast to timestamptz';

CREATE OR REPLACE FUNCTION idgen_catalog.own_count(series text, period bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_own_count' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_catalog.own_count(text, bigint) IS
  'a count that this transaction will write as it commits, or NULL';

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless(
    series text,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    at timestamptz DEFAULT now()) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_set(
    series text,
    last bigint,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    at timestamptz DEFAULT now()) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;

CREATE OR REPLACE VIEW @extschema@.idgen_gapless_series AS
  SELECT series, s.period_length, nullif(c.period, 0) AS period,
         coalesce(idgen_catalog.own_count(series, c.period), c.last) AS last
    FROM idgen_catalog.gapless_series s JOIN idgen_catalog.gapless_count c USING (series);

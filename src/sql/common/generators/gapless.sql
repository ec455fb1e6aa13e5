CREATE OR REPLACE VIEW @extschema@.idgen_gapless_series WITH (security_barrier) AS
  SELECT series, s.period_length, nullif(c.period, 0) AS period,
         coalesce(idgen_catalog.own_count(series, c.period), c.last) AS last
    FROM idgen_catalog.gapless_series s JOIN idgen_catalog.gapless_count c USING (series)
   WHERE idgen_catalog.require_monitor('view idgen_gapless_series');

COMMENT ON FUNCTION @extschema@.idgen_gapless(text, text, text, @date_type@) IS
  'the next number of a series with no holes; holds the series until commit';
COMMENT ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, @date_type@) IS
  'moves a period''s count up to last, never back, and returns it';
COMMENT ON VIEW @extschema@.idgen_gapless_series IS 'the last number of each series and period';

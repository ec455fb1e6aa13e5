-- For a count that held_count has just held. A NULL leaves the date as it is.
CREATE OR REPLACE FUNCTION idgen_catalog.put_count(
    name text, wanted bigint, count bigint, at timestamptz, first_skipped bigint, last_skipped bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  UPDATE idgen_catalog.gapless_count
     SET last = count, dated_at = coalesce(at, dated_at), skipped = int8multirange(int8range(1, count + 1))
           * (skipped + int8multirange(int8range(first_skipped, greatest(first_skipped, last_skipped + 1))))
   WHERE (series, period) = (name, wanted);
  RETURN count;
END $$;

-- For idgen_gapless_set. Where a series begins, there is no hole.
CREATE OR REPLACE FUNCTION idgen_catalog.raise_to(series text, period bigint, wanted bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  last bigint;
BEGIN
  PERFORM idgen_catalog.in_range('count', wanted, 0, idgen_catalog.highest_count(period)),
          idgen_catalog.require_fitting_period(idgen_catalog.limited('series name', series, 1024), period, wanted);
  last := idgen_catalog.held_count(series, period);
  RETURN CASE WHEN wanted <= last THEN last
              ELSE idgen_catalog.put_count(series, period, wanted, NULL, 1, CASE last WHEN 0 THEN wanted ELSE 0 END) END;
END $$;

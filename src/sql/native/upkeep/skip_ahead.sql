-- A burst may have borrowed two seconds. A clock that was further ahead has moved only as ids were drawn.
-- The rows count as a restore's do.
CREATE OR REPLACE FUNCTION idgen_catalog.skip_snowflakes(margin bigint) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  INSERT INTO idgen_catalog.clock (reserved_until)
  SELECT 2000 + CASE WHEN mark > now + 5000 THEN mark ELSE now END
    FROM (SELECT max(reserved_until) FROM idgen_catalog.clock) stored (mark), idgen_catalog.unix_ms(clock_timestamp()) now;
  INSERT INTO idgen_catalog.layout_clock
  SELECT 2000 + CASE WHEN max(reserved_until) > now + 5000 THEN max(reserved_until) + (least(margin, 1e12::bigint) >> counter_bits) * tick
                     ELSE now END, epoch, tick, time_bits, node_bits, counter_bits, node_lowest, false
    FROM idgen_catalog.layout_clock, idgen_catalog.unix_ms(clock_timestamp()) now GROUP BY 2, 3, 4, 5, 6, 7, now;
END;

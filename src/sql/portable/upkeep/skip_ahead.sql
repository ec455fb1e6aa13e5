-- A burst may have borrowed two seconds. A clock that was further ahead has moved only as ids were drawn.
CREATE OR REPLACE FUNCTION idgen_catalog.skip_snowflakes(margin bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  now constant bigint := idgen_catalog.unix_ms(clock_timestamp());
  clock regclass;
BEGIN
  PERFORM idgen_catalog.move_layout(l, least(idgen_catalog.highest_place(l), greatest(
            idgen_catalog.last_place(l) + least(margin, 1e12), ((now + 2000 - (l).epoch) / (l).tick + 1) * 2::numeric ^ (l).counter_bits))::bigint)
     FROM idgen_catalog.moved_layouts() WHERE idgen_catalog.uses_own_clock(l);
  -- The others go back to their slots.
  PERFORM idgen_catalog.move_layout(l, 0) FROM idgen_catalog.moved_layouts() moved WHERE pg_sequence_last_value(moved.clock) > 0;
  FOREACH clock IN ARRAY idgen_catalog.all_clocks() LOOP
    BEGIN
      PERFORM idgen_catalog.touch(clock), idgen_catalog.lock_briefly(clock);
      PERFORM setval(clock, idgen_catalog.stored_time(greatest(mark, (2000 + CASE WHEN mark >> 20 > now + 5000 THEN mark >> 20 ELSE now END) << 20)))
         FROM idgen_catalog.safe_time(clock, pg_sequence_last_value(clock)) mark;
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END LOOP;
END $$;

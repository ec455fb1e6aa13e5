-- A burst may have borrowed two seconds. A clock that was further ahead has moved only as ids were drawn.
CREATE OR REPLACE FUNCTION idgen_catalog.skip_snowflakes(margin bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  now constant bigint := idgen_catalog.unix_ms(clock_timestamp());
  clock regclass;
  l idgen_catalog.layout;
BEGIN
  FOR clock, l.epoch, l.tick, l.time_bits, l.node_bits, l.counter_bits, l.node_lowest IN
    SELECT oid, part[2], part[3], part[4], part[5], part[6], part[7] FROM pg_class, string_to_array(relname, '_') part
     WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind = 'S' AND part[1] IN ('clock', 'layout')
  LOOP
    IF l.tick IS NOT NULL THEN
      PERFORM idgen_catalog.move_layout(l, least(idgen_catalog.ones(l.time_bits + l.counter_bits), greatest(
        pg_sequence_last_value(clock)::numeric + least(margin, 1e12),
        ((now + 2000 - l.epoch) / l.tick + 1) * 2::numeric ^ l.counter_bits))::bigint);
      CONTINUE;
    END IF;
    BEGIN
      PERFORM idgen_catalog.lock_briefly(clock);
      PERFORM setval(clock, greatest(mark, (2000 + CASE WHEN mark >> 20 > now + 5000 THEN mark >> 20 ELSE now END) << 20))
         FROM pg_sequence_last_value(clock) mark;
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END LOOP;
END $$;

-- idgen_snowflake. The usual draw works out its id with no lock, and then swaps the clock.

CREATE OR REPLACE FUNCTION idgen_catalog.gears_of(l idgen_catalog.layout) RETURNS idgen_catalog.gears
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tenant constant bigint := idgen_catalog.tenant_of(l);
  low constant bigint := CASE WHEN l.node_lowest THEN 0 ELSE idgen_catalog.ones(l.counter_bits) END;
BEGIN
  RETURN ROW(tenant, idgen_catalog.slot_in_turn(tenant, 0), l.epoch << 20,
             CASE WHEN l.epoch < 1::bigint << 42 AND l.counter_bits <= 20 AND NOT idgen_catalog.looks_like_seconds(l)
               THEN l.tick::bigint << (20 - l.counter_bits) END,
             idgen_catalog.highest_place(l), idgen_catalog.ones(l.counter_bits), ~low, low, l.node_bits,
             CASE WHEN l.node_lowest THEN 0 ELSE l.counter_bits END, l);
END $$;

-- As in move_layout: the next counter, in the tick of now if that is later.
CREATE OR REPLACE FUNCTION idgen_catalog.place_after(g idgen_catalog.gears, last bigint, now bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE
  RETURN ((last - g.origin) / g.step + 1) + greatest(0, ((now - g.origin) / g.step | g.last_counter) - ((last - g.origin) / g.step + 1 | g.last_counter));

CREATE OR REPLACE FUNCTION idgen_catalog.time_of(g idgen_catalog.gears, place bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.stored_time(g.origin + place * g.step);

-- Anyone can pass any gears, so this alone must keep a clock from going back or ahead.
CREATE OR REPLACE FUNCTION idgen_catalog.is_usual(g idgen_catalog.gears, last bigint, place bigint, next bigint, now bigint, node bigint)
  RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN idgen_catalog.is_stored_time(last) AND g.origin <= last AND last < next AND next < now + (1000::bigint << 20)
         AND place <= g.last_place AND node >> g.node_bits = 0;

CREATE OR REPLACE FUNCTION idgen_catalog.swap(clock regclass, last bigint, next bigint) RETURNS boolean
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.enter(clock)
           THEN CASE WHEN pg_sequence_last_value(clock) = last THEN setval(clock, next) END IS NOT NULL = idgen_catalog.leave(clock) END;

CREATE OR REPLACE FUNCTION idgen_catalog.id_of(g idgen_catalog.gears, place bigint, node bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN ((place & g.high) << g.node_bits) | (node << g.node_shift) | (place & g.low);

CREATE OR REPLACE FUNCTION idgen_catalog.checked_node() RETURNS bigint
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.is_checked() AND idgen_catalog.is_writable()
           THEN idgen_catalog.node_ending_at(current_setting('idgen_portable.checked')::bigint) END;

-- Anyone may call this, with any values. Clocks are shared, so those that no layout has are refused.
CREATE OR REPLACE FUNCTION idgen_catalog.draw_snowflake(l idgen_catalog.layout) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  node integer;
  place bigint;
BEGIN
  IF (l IS NOT NULL AND l.epoch BETWEEN 0 AND 253402300799999 AND l.tick BETWEEN 1 AND 1000
      AND least(l.time_bits - 1, l.node_bits, l.counter_bits - 1) >= 0
      AND l.time_bits + l.node_bits + l.counter_bits <= 63) IS NOT TRUE THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid layout %s', l);
  END IF;
  node := idgen_catalog.node_in(l, 'idgen_snowflake()');
  place := idgen_catalog.move_layout(l, NULL);
  RETURN idgen_catalog.id_at(l, place, node);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_in_slot(g idgen_catalog.gears) RETURNS boolean
  LANGUAGE sql RETURN pg_sequence_last_value((idgen_catalog.slot_sequences('tenant'))[g.slot]) = g.tenant;

-- No path. A clock's tenant is read after it. Other layouts' clocks are left alone, since they are gates.
CREATE OR REPLACE FUNCTION idgen_catalog.next_snowflake(g idgen_catalog.gears) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
  node pg_catalog.int8 := idgen_catalog.checked_node();
  clock pg_catalog.regclass := (idgen_catalog.slot_sequences('clock'))[g.slot];
  last pg_catalog.int8 := pg_catalog.pg_sequence_last_value(clock);
  now pg_catalog.int8 := idgen_catalog.time_now();
  place pg_catalog.int8;
  next pg_catalog.int8;
BEGIN
  IF idgen_catalog.is_in_slot(g) IS NOT TRUE THEN
    last := NULL;
    FOR turn IN 1 .. 15 LOOP
      g.slot := idgen_catalog.slot_in_turn(g.tenant, turn);
      CONTINUE WHEN idgen_catalog.is_in_slot(g) IS NOT TRUE;
      clock := (idgen_catalog.slot_sequences('clock'))[g.slot];
      last := pg_catalog.pg_sequence_last_value(clock);
      last := CASE WHEN idgen_catalog.is_in_slot(g) THEN last END;
      EXIT;
    END LOOP;
  END IF;
  place := idgen_catalog.place_after(g, last, now);
  next := idgen_catalog.time_of(g, place);
  RETURN CASE WHEN CASE WHEN idgen_catalog.is_usual(g, last, place, next, now, node) THEN idgen_catalog.swap(clock, last, next) END
           THEN idgen_catalog.id_of(g, place, node) ELSE idgen_catalog.draw_snowflake(g.layout) END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.next_snowflake(idgen_catalog.gears_of(idgen_catalog.read_layout(layout)));

-- Moving a layout's clock, under its brief lock. A layout that is moved far ahead would date the next one to
-- have its slot. So it draws from a sequence of its own, until the time has caught up.

CREATE OR REPLACE FUNCTION idgen_catalog.own_clock_name(l idgen_catalog.layout) RETURNS text
  LANGUAGE sql STABLE
  RETURN concat_ws('_', 'idgen_catalog.layout', l.epoch, l.tick, l.time_bits, l.node_bits, l.counter_bits,
                   l.node_lowest);

CREATE OR REPLACE FUNCTION idgen_catalog.moved_layouts() RETURNS TABLE (clock regclass, l idgen_catalog.layout)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT oid::regclass, ROW(part[2], part[3], part[4], part[5], part[6], part[7])::idgen_catalog.layout
    FROM pg_class, string_to_array(relname, '_') part
   WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind = 'S' AND part[1] = 'layout';
END;

-- Every draw of the layout uses this first, and so waits for a transaction that is giving it its own clock.
CREATE OR REPLACE FUNCTION idgen_catalog.gate_of(l idgen_catalog.layout) RETURNS regclass
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.in_turn('clock', idgen_catalog.tenant_of(l), 0);

CREATE OR REPLACE FUNCTION idgen_catalog.place_at(l idgen_catalog.layout, mark bigint) RETURNS numeric
  LANGUAGE sql IMMUTABLE
  RETURN greatest(0, div((mark - l.epoch * 1048576::numeric) * (1::bigint << l.counter_bits), l.tick * 1048576));

CREATE OR REPLACE FUNCTION idgen_catalog.is_far_ahead(l idgen_catalog.layout, place numeric) RETURNS boolean
  LANGUAGE sql RETURN place > 0 AND l.epoch + div(place, 1::bigint << l.counter_bits) * l.tick > idgen_catalog.unix_ms(clock_timestamp()) + 5000;

CREATE OR REPLACE FUNCTION idgen_catalog.uses_own_clock(l idgen_catalog.layout) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  place constant bigint := pg_sequence_last_value(to_regclass(idgen_catalog.own_clock_name(l)));
BEGIN
  RETURN idgen_catalog.is_far_ahead(l, place) IS TRUE AND NOT idgen_catalog.has_any_slot(idgen_catalog.tenant_of(l));
END $$;

-- The last place that was given out, or a later one. It changes nothing.
CREATE OR REPLACE FUNCTION idgen_catalog.last_place(l idgen_catalog.layout) RETURNS numeric
  LANGUAGE sql
  RETURN greatest(pg_sequence_last_value(to_regclass(idgen_catalog.own_clock_name(l))), idgen_catalog.place_at(l, (
    SELECT coalesce(max(mark) FILTER (WHERE idgen_catalog.has_slot(tenant, turn)),
                    greatest(max(mark) FILTER (WHERE is_free), pg_sequence_last_value('idgen_catalog.clock_floor')))
      FROM idgen_catalog.tenant_of(l) tenant, idgen_catalog.slots(tenant))));

-- Moves a layout to its next place, or else up to the given one, and returns that.
CREATE OR REPLACE FUNCTION idgen_catalog.move_layout(l idgen_catalog.layout, target bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tenant constant bigint := idgen_catalog.tenant_of(l);
  own constant regclass := CASE WHEN coalesce(pg_sequence_last_value(idgen_catalog.in_turn('clock', tenant, 0)), 0) >= 0
                             THEN to_regclass(idgen_catalog.own_clock_name(l)) END;
  counters constant numeric := 1::bigint << l.counter_bits;
  clock regclass;
  elapsed bigint;
  last numeric;
  place numeric;
  lead numeric;
BEGIN
  IF own IS NOT NULL THEN
    PERFORM idgen_catalog.touch(own), idgen_catalog.lock_briefly(own);
    last := pg_sequence_last_value(own);
  END IF;
  IF own IS NULL OR NOT idgen_catalog.uses_own_clock(l) THEN
    clock := idgen_catalog.in_turn('clock', tenant, idgen_catalog.lock_slot(tenant));
    last := greatest(last, idgen_catalog.place_at(l, idgen_catalog.safe_time(clock, pg_sequence_last_value(clock))));
  END IF;
  elapsed := idgen_catalog.unix_ms(clock_timestamp()) - l.epoch;
  IF target IS NOT NULL THEN
    place := least(greatest(last, target), idgen_catalog.highest_place(l));
  ELSIF elapsed < 0 AND last = 0 THEN
    RAISE datetime_field_overflow USING
      MESSAGE = format('the epoch of layout "%s" is in the future', idgen_catalog.spec_of(l));
  ELSE
    -- The counter runs on from tick to tick, so that `id % n` is even at any rate.
    place := greatest(last + 1, greatest(elapsed, 0) / l.tick * counters + (last + 1) % counters);
    -- A burst may borrow a second. Beyond that, or after the clock has stepped back, it keeps its pace.
    lead := div(place * l.tick, counters) - greatest(elapsed + 1000, div(last * l.tick, counters));
    IF place > idgen_catalog.highest_place(l) THEN
      PERFORM idgen_catalog.report_run_out(l);
    ELSIF lead > 0 THEN
      PERFORM pg_sleep(least(lead, l.tick) / 1000);
    END IF;
  END IF;
  IF clock IS NULL THEN
    PERFORM setval(own, place::bigint);
  ELSIF place > last OR pg_sequence_last_value(own) > 0 THEN
    PERFORM setval(clock, idgen_catalog.stored_time(
      (l.epoch * 1048576::numeric + div(place * l.tick * 1048576 + counters - 1, counters))::bigint));
    PERFORM setval(own, 0) WHERE own IS NOT NULL;
  END IF;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN place;
END $$;

-- A later epoch would give ids below the old ones. A longer layout's own clock may be behind them.
CREATE OR REPLACE FUNCTION idgen_catalog.report_run_out(l idgen_catalog.layout) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  longer idgen_catalog.layout := l;
BEGIN
  longer.time_bits := 63 - l.node_bits - l.counter_bits;
  RAISE sequence_generator_limit_exceeded USING
    MESSAGE = format('the time of layout "%s" has run out', idgen_catalog.spec_of(l)),
    HINT = CASE WHEN longer = l
      THEN 'No bigint is above its ids. Give new rows ids of another type, such as idgen or uuid.'
      ELSE format('Draw from layout %L instead. To start it above these ids, first run: '
                  'SELECT idgen_snowflake_advance(%s::bigint, %1$L);',
                  idgen_catalog.spec_of(longer), idgen_catalog.last_id(l)) END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.node_in(l idgen_catalog.layout, caller text) RETURNS integer
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  node constant integer := idgen_catalog.drawing_node(caller);
BEGIN
  IF node > idgen_catalog.ones(l.node_bits) THEN
    RAISE numeric_value_out_of_range USING MESSAGE = format(
      'node %s does not fit in the %s node bits of layout "%s"', node, l.node_bits, idgen_catalog.spec_of(l)),
      HINT = 'Use a layout with more node bits, or a lower number.';
  END IF;
  -- Once in a connection, since a layout that is in use must stay and would fill the log.
  IF idgen_catalog.looks_like_seconds(l) AND current_setting('idgen_portable.doubted_epoch', true) IS DISTINCT FROM l.epoch::text THEN
    RAISE WARNING 'the epoch of layout "%" looks like seconds', idgen_catalog.spec_of(l)
      USING DETAIL = 'It is read as milliseconds, and so lies in 1970.';
    PERFORM set_config('idgen_portable.doubted_epoch', l.epoch::text, false);
  END IF;
  RETURN node;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.give_own_clock(l idgen_catalog.layout, target bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  own constant text := idgen_catalog.own_clock_name(l);
  tenant constant bigint := idgen_catalog.tenant_of(l);
BEGIN
  PERFORM idgen_catalog.exclude_others(idgen_catalog.gate_of(l));
  target := greatest(target, idgen_catalog.move_layout(l, 0));
  IF to_regclass(own) IS NULL THEN
    EXECUTE format('CREATE SEQUENCE %s MINVALUE 0', own);
    PERFORM idgen_catalog.revoke_all(format('SEQUENCE %s', own), relacl) FROM pg_class WHERE oid = own::regclass;
    -- Whoever can dump the other clocks must be able to dump this one.
    EXECUTE format('GRANT SELECT ON %s TO %s', own, (
      SELECT concat_ws(', ', 'pg_database_owner', string_agg(grantee::regrole::text, ', '))
        FROM pg_class, aclexplode(relacl) WHERE oid = idgen_catalog.gate_of(l) AND privilege_type = 'SELECT' AND grantee <> 0));
  END IF;
  PERFORM setval(own, target);
  PERFORM setval(idgen_catalog.in_turn('tenant', tenant, turn), 1) FROM generate_series(0, 15) turn
    WHERE idgen_catalog.is_tenant(tenant, turn);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.advance_layout(caller idgen_catalog.caller, id bigint, layout text) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'admin', 'idgen_snowflake_advance(bigint, text)');
  l constant idgen_catalog.layout := idgen_catalog.read_layout(layout);
  node constant integer := idgen_catalog.node_in(l, 'idgen_snowflake_advance()');
  parts record;
  place bigint;
BEGIN
  PERFORM idgen_catalog.require_given('id', id IS NOT NULL), idgen_catalog.ready_for('idgen_snowflake_advance()');
  SELECT * INTO parts FROM idgen_catalog.parts_of(id, l);
  -- A higher node's id is above all of this node's in its tick.
  place := ((id >> (l.node_bits + l.counter_bits)) << l.counter_bits) | CASE
    WHEN parts.node > node AND NOT l.node_lowest THEN idgen_catalog.ones(l.counter_bits) ELSE parts.counter END;
  IF idgen_catalog.is_far_ahead(l, place) AND NOT idgen_catalog.uses_own_clock(l) THEN
    PERFORM idgen_catalog.give_own_clock(l, place);
  END IF;
  place := idgen_catalog.move_layout(l, place);
  RETURN idgen_catalog.id_at(l, place, node);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_advance(id bigint, layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.advance_layout(idgen_catalog.me(), id, layout);

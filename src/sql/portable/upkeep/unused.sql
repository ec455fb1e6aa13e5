-- What the generators have yet to give, for those who may check or plan a catch-up.

CREATE OR REPLACE FUNCTION idgen_catalog.require_watcher(caller idgen_catalog.caller) RETURNS boolean
  LANGUAGE sql STABLE RETURN idgen_catalog.require_right(caller, 'monitor', 'idgen_catch_up_plan(regclass)');

-- As session * 36^6 + counter. An id is far if passing it would take over half of the sessions that are left.
CREATE OR REPLACE FUNCTION idgen_catalog.unused_ids(caller idgen_catalog.caller) RETURNS idgen_catalog.unused
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_watcher(caller);
  size constant bigint := idgen_catalog.field_size();
  node constant integer := idgen_catalog.latest_node();
  beyond constant bigint := idgen_catalog.end_session(node);
  unused idgen_catalog.unused;
BEGIN
  SELECT array_agg(session * size + next_counter ORDER BY session) FILTER (WHERE session < beyond),
         array_agg(CASE state WHEN 'frontier' THEN beyond ELSE session + 1 END * size - 1 ORDER BY session) FILTER (WHERE session < beyond),
         (max(session) + (beyond - max(session)) / 2) * size, 1, max(session)
    INTO unused
    FROM (SELECT CASE state WHEN 'frontier' THEN greatest(session, idgen_catalog.first_session(node)) ELSE session END, next_counter, state
            FROM idgen_catalog.session_rows() WHERE state <> 'leased') listed (session, next_counter, state);
  RETURN unused;
END $$;

-- With this node's bits. An id is far if its time is over a day ahead.
CREATE OR REPLACE FUNCTION idgen_catalog.unused_snowflakes(caller idgen_catalog.caller, layout text) RETURNS idgen_catalog.unused
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_watcher(caller);
  l constant idgen_catalog.layout := idgen_catalog.read_layout(layout);
  node constant bigint := idgen_catalog.reading_node() & idgen_catalog.ones(l.node_bits);
  place constant bigint := least(idgen_catalog.last_place(l), idgen_catalog.highest_place(l));
  far_tick constant bigint := greatest(idgen_catalog.unix_ms(clock_timestamp())::bigint + 86400000 - l.epoch, -l.tick) / l.tick + 1;
BEGIN
  RETURN ROW(CASE WHEN place < idgen_catalog.highest_place(l) THEN ARRAY[idgen_catalog.id_at(l, place + 1, node)] END, ARRAY[idgen_catalog.last_id(l)],
             CASE WHEN far_tick <= idgen_catalog.ones(l.time_bits) THEN far_tick << (l.node_bits + l.counter_bits) END,
             1::bigint, idgen_catalog.id_at(l, place, node));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.read_unused(seq regclass) RETURNS idgen_catalog.unused
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := (SELECT s FROM pg_sequence s WHERE seqrelid = seq);
  last numeric;
  is_called boolean;
  upcoming numeric;
BEGIN
  EXECUTE format('SELECT last_value, is_called FROM %s', options.seqrelid::regclass) INTO last, is_called;
  upcoming := last + options.seqincrement * is_called::integer;
  RETURN ROW(CASE WHEN upcoming <= options.seqmax THEN ARRAY[upcoming::bigint] END, ARRAY[options.seqmax], NULL::bigint,
             options.seqincrement, greatest(last - (NOT is_called)::integer, -9223372036854775808)::bigint);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.read_unused_as_owner(caller idgen_catalog.caller, seq regclass) RETURNS idgen_catalog.unused
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN idgen_catalog.require_watcher(caller) THEN idgen_catalog.read_unused(seq) END;

CREATE OR REPLACE FUNCTION idgen_catalog.unused_by(use idgen_catalog.use) RETURNS idgen_catalog.unused
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN use.kind = 'high-low' THEN idgen_catalog.unused_ids(idgen_catalog.me())
              WHEN use.kind = 'snowflake' THEN idgen_catalog.unused_snowflakes(idgen_catalog.me(), use.generator)
              WHEN idgen_catalog.may_select(current_user, use.seq) THEN idgen_catalog.read_unused(use.seq)
              ELSE idgen_catalog.read_unused_as_owner(idgen_catalog.me(), use.seq) END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_unused(unused idgen_catalog.unused, value bigint) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN coalesce(value <= (unused.highs)[width_bucket(value, unused.lows)], false);

-- `kept` is the series' length of period, if it has one.
CREATE OR REPLACE FUNCTION idgen_catalog.gapless_state(caller idgen_catalog.caller, name text, wanted bigint, OUT last bigint, OUT kept text)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.require_watcher(caller);
  last := coalesce((SELECT c.last FROM idgen_catalog.gapless_count c WHERE series = name COLLATE "C" AND period = wanted), 0);
  kept := (SELECT period_length FROM idgen_catalog.gapless_series WHERE series = name COLLATE "C");
END $$;

-- The leases and parked sessions of this node, which a subscription copies without the frontier's moves past them.
CREATE OR REPLACE FUNCTION idgen_catalog.sessions_out(caller idgen_catalog.caller) RETURNS TABLE (session bigint, is_leased boolean)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_watcher(caller);
  node constant integer := idgen_catalog.latest_node();
BEGIN
  RETURN QUERY SELECT * FROM (SELECT l.session, true FROM idgen_catalog.lease l UNION ALL SELECT p.session, false FROM idgen_catalog.parked p) out
                WHERE out.session >= idgen_catalog.first_session(node) AND out.session < idgen_catalog.end_session(node);
END $$;

-- idgen_status. A sequence shows no sign of who draws from it, so only those that defaults name are listed.

-- The layouts that have a clock and a name, with the highest id that each has passed, by a draw or by the time.
CREATE OR REPLACE FUNCTION idgen_catalog.layout_gauges(caller idgen_catalog.caller, named text[])
  RETURNS TABLE (name text, l idgen_catalog.layout, "position" bigint)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.require_watcher(caller);
  FOR l.epoch, l.tick, l.time_bits, l.node_bits, l.counter_bits, l.node_lowest IN
    SELECT (m.l).* FROM idgen_catalog.moved_layouts() m
    UNION SELECT read.* FROM unnest(named) spec, idgen_catalog.read_layout(spec) read
    UNION SELECT read.* FROM unnest(idgen_catalog.layout_names()) spec, idgen_catalog.read_layout(spec) read, idgen_catalog.tenant_of(read) tenant
           WHERE idgen_catalog.has_any_slot(tenant)
  LOOP
    name := idgen_catalog.name_of(l);
    "position" := idgen_catalog.id_at(l, least(idgen_catalog.highest_place(l), greatest(idgen_catalog.last_place(l),
      div(idgen_catalog.unix_ms(clock_timestamp()) - l.epoch, l.tick) * (1::bigint << l.counter_bits) - 1))::bigint,
      idgen_catalog.reading_node() & idgen_catalog.ones(l.node_bits));
    RETURN NEXT;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.latest_counts() RETURNS TABLE (series text, period bigint, last bigint)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT DISTINCT ON (series) series, coalesce(period, 0), last FROM @extschema@.idgen_gapless_series ORDER BY series, period DESC;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.generators()
  RETURNS TABLE (kind text, generator text, "position" bigint, maximum bigint,
                 used_fraction double precision, block_size bigint, refills bigint, waits bigint)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
#variable_conflict use_column
DECLARE
  is_allowed constant boolean := idgen_catalog.require_monitor('view idgen_status');
  node constant integer := idgen_catalog.latest_node();
BEGIN
  RETURN QUERY
  WITH named AS MATERIALIZED (
    SELECT kind, use.generator, use.seq, min(origin) AS origin, min(maximum) AS maximum
      FROM idgen_catalog.uses(false) use LEFT JOIN idgen_catalog.rooms(false) room USING (tbl, col)
     WHERE NOT is_owned AND kind <> 'high-low' AND use.generator IS NOT NULL AND coalesce(cardinality((setup).per), 0) = 0
     GROUP BY 1, 2, 3
  ), gauge (kind, generator, origin, "position", maximum) AS (
    SELECT 'high-low', 'idgen_next', coalesce(node, 0) * 1679616::numeric, (idgen_catalog.unused_ids(idgen_catalog.me())).position::numeric,
           idgen_catalog.end_session(node)::numeric - 1
    UNION ALL
    SELECT 'snowflake', name, 0, "position", least(maximum, idgen_catalog.last_id(l))
      FROM idgen_catalog.layout_gauges(idgen_catalog.me(), ARRAY(SELECT generator FROM named WHERE kind = 'snowflake'))
      LEFT JOIN named ON (kind, generator) = ('snowflake', name)
    UNION ALL
    SELECT kind, generator, CASE kind WHEN 'serial' THEN 0 ELSE origin END, CASE kind WHEN 'serial' THEN last % 1000000000 ELSE last END,
           coalesce(maximum, 999999999)
      FROM named, idgen_catalog.seen_position(seq) last WHERE seq IS NOT NULL AND last IS NOT NULL
    UNION ALL
    SELECT 'gapless', coalesce(series, generator), 0, coalesce(last, 0), least(maximum, idgen_catalog.highest_count(coalesce(period, 0)))
      FROM idgen_catalog.latest_counts() FULL JOIN (SELECT * FROM named WHERE kind = 'gapless') series_named ON series = generator COLLATE "C"
  )
  SELECT kind, generator COLLATE "default", greatest("position", -9223372036854775808)::bigint, maximum::bigint,
         CASE WHEN maximum = origin THEN 1 ELSE least(greatest(("position" - origin)::float8 / (maximum - origin)::float8, 0), 1) END,
         NULL::bigint, 0::bigint, 0::bigint
    FROM gauge ORDER BY idgen_catalog.rank_of(kind), generator COLLATE "C";
END $$;

-- Putting snowflakes together and taking them apart. A *place* is an id without its node.

CREATE OR REPLACE FUNCTION idgen_catalog.ones(bits integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN ~(-1::bigint << bits);

CREATE OR REPLACE FUNCTION idgen_catalog.last_id(l idgen_catalog.layout) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.ones(l.time_bits + l.node_bits + l.counter_bits);

CREATE OR REPLACE FUNCTION idgen_catalog.highest_place(l idgen_catalog.layout) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.ones(l.time_bits + l.counter_bits);

CREATE OR REPLACE FUNCTION idgen_catalog.id_at(l idgen_catalog.layout, place bigint, node bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN l.node_lowest THEN (place << l.node_bits) | node
    ELSE ((((place >> l.counter_bits) << l.node_bits) | node) << l.counter_bits)
         | (place & idgen_catalog.ones(l.counter_bits)) END;

CREATE OR REPLACE FUNCTION idgen_catalog.parts_of(
    id bigint, l idgen_catalog.layout, OUT at timestamptz, OUT node integer, OUT counter integer)
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ticks constant numeric := idgen_catalog.in_range('snowflake', id, 0, idgen_catalog.last_id(l))
                            >> (l.node_bits + l.counter_bits);
BEGIN
  IF l.epoch + ticks * l.tick >= 9224318016000000 THEN
    RAISE datetime_field_overflow USING MESSAGE = 'timestamp out of range';
  END IF;
  at := idgen_catalog.time_at((l.epoch + ticks * l.tick)::bigint);
  node := (id >> CASE WHEN l.node_lowest THEN 0 ELSE l.counter_bits END) & idgen_catalog.ones(l.node_bits);
  counter := (id >> CASE WHEN l.node_lowest THEN l.node_bits ELSE 0 END) & idgen_catalog.ones(l.counter_bits);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.make_snowflake(at timestamptz, node integer, counter integer, l idgen_catalog.layout)
  RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  elapsed bigint;
BEGIN
  node := idgen_catalog.in_range('node', node, 0, idgen_catalog.ones(l.node_bits));
  counter := idgen_catalog.in_range('counter', counter, 0, idgen_catalog.ones(l.counter_bits));
  elapsed := idgen_catalog.finite(idgen_catalog.unix_ms(at)) - l.epoch;
  IF elapsed < 0 OR elapsed / l.tick > idgen_catalog.ones(l.time_bits) THEN
    RAISE datetime_field_overflow USING MESSAGE = format('time "%s" is %s of layout "%s"', at,
      CASE WHEN elapsed < 0 THEN 'before the epoch' ELSE 'past the end' END, idgen_catalog.spec_of(l));
  END IF;
  RETURN idgen_catalog.id_at(l, ((elapsed / l.tick) << l.counter_bits) | counter, node);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_parts(
    id bigint, layout text DEFAULT 'twitter', OUT at timestamptz, OUT node integer, OUT counter integer)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.parts_of(id, idgen_catalog.read_layout(layout));

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_time(id bigint, layout text DEFAULT 'twitter') RETURNS timestamptz
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN (idgen_catalog.parts_of(id, idgen_catalog.read_layout(layout))).at;

CREATE OR REPLACE FUNCTION idgen_catalog.lowest_snowflake(at timestamptz, l idgen_catalog.layout) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN idgen_catalog.unix_ms(at) < l.epoch THEN 0 ELSE idgen_catalog.make_snowflake(at, 0, 0, l) END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_min(at timestamptz, layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.lowest_snowflake(at, idgen_catalog.read_layout(layout));

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_make(
    at timestamptz, node integer, counter integer, layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.make_snowflake(at, node, counter, idgen_catalog.read_layout(layout));

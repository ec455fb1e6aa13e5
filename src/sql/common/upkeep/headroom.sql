-- How much room each key has left.

-- The highest number, and the most characters, that a column holds. NULL is no limit.
CREATE OR REPLACE FUNCTION idgen_catalog.capacity_of(
    type oid, modifier integer, OUT is_integer boolean, OUT highest numeric, OUT longest integer)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  facts record;
BEGIN
  LOOP
    SELECT typbasetype, typtypmod, typlen INTO facts FROM pg_type WHERE oid = type;
    EXIT WHEN coalesce(facts.typbasetype, 0) = 0;
    type := facts.typbasetype;
    modifier := greatest(modifier, facts.typtypmod);
  END LOOP;
  is_integer := type IN ('smallint'::regtype, 'integer'::regtype, 'bigint'::regtype);
  longest := CASE WHEN type IN ('varchar'::regtype, 'bpchar'::regtype) AND modifier >= 4 THEN modifier - 4 END;
  highest := round(CASE WHEN is_integer THEN 2::numeric ^ (8 * facts.typlen - 1)
                        WHEN longest < 19 THEN 10::numeric ^ longest
                        WHEN type = 'numeric'::regtype AND modifier >= 4
                          THEN 10::numeric ^ (((modifier - 4) >> 16) - ((((modifier - 4) & 2047) # 1024) - 1024)) END - 1);
END $$;

-- For each of these columns, the narrowest that references it at any distance.
CREATE OR REPLACE FUNCTION idgen_catalog.narrowest_references(tables oid[], numbers smallint[])
  RETURNS TABLE (tbl oid, num smallint, reference text, highest numeric)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off SET enable_nestloop = off
BEGIN ATOMIC
  WITH RECURSIVE link (tbl, num, next_tbl, next_num, is_reference) AS MATERIALIZED (
    SELECT confrelid, unnest(confkey), conrelid, unnest(conkey), true FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
    UNION ALL
    SELECT inhparent, parent.attnum, inhrelid, child.attnum, false
      FROM pg_inherits JOIN pg_attribute parent ON parent.attrelid = inhparent
      JOIN pg_attribute child ON (child.attrelid, child.attname) = (inhrelid, parent.attname)
     WHERE parent.attnum > 0 AND (inhrelid, child.attnum) IN (SELECT confrelid, unnest(confkey) FROM pg_constraint)
  ), reached (key_tbl, key_num, tbl, num, is_reference) AS (
    SELECT tbl, num, tbl, num, false FROM unnest(tables, numbers) key (tbl, num)
    UNION
    SELECT key_tbl, key_num, next_tbl, next_num, link.is_reference FROM reached JOIN link USING (tbl, num)
  )
  SELECT DISTINCT ON (key_tbl, key_num) key_tbl, key_num, format('%s.%I', tbl::regclass, attname),
         (idgen_catalog.capacity_of(atttypid, atttypmod)).highest
    FROM reached JOIN pg_attribute ON (attrelid, attnum) = (tbl, num) WHERE is_reference ORDER BY 1, 2, 4, 3;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.position_as_owner(caller idgen_catalog.caller, seq regclass) RETURNS numeric
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.position_of(seq)
   WHERE idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'monitor', 'function idgen_headroom');
END;

-- NULL if the sequence is locked, or neither the caller nor idgen's owner may read it.
CREATE OR REPLACE FUNCTION idgen_catalog.seen_position(seq regclass) RETURNS numeric
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.may_select(current_user, seq) THEN idgen_catalog.position_of(seq)
              ELSE idgen_catalog.position_as_owner(idgen_catalog.me(), seq) END;

CREATE OR REPLACE FUNCTION idgen_catalog.fullest_count(stem text, per_count integer, wanted bigint) RETURNS bigint
  LANGUAGE sql STABLE
  RETURN (SELECT coalesce(max(last), 0) FROM @extschema@.idgen_gapless_series
           WHERE idgen_catalog.is_series_of(series, stem, per_count) AND coalesce(period, 0) = wanted);

-- As idgen's owner, since PUBLIC may have lost that function.
CREATE OR REPLACE FUNCTION idgen_catalog.snowflake_now(layout text) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN @extschema@.idgen_snowflake_min(clock_timestamp(), layout);

-- The highest count whose number fits a column.
CREATE OR REPLACE FUNCTION idgen_catalog.largest_count(
    f idgen_catalog.format, day timestamp, ceiling bigint, highest numeric, longest integer) RETURNS bigint
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fitting bigint := 0;
  tried bigint := ceiling;
  number text COLLATE "C";
BEGIN
  WHILE fitting < ceiling LOOP
    number := idgen_catalog.print_number(f, day, idgen_catalog.reading_node(), tried);
    IF length(number) > longest OR (CASE WHEN number ~ '^[0-9]+$' THEN number::numeric > highest END) THEN
      ceiling := tried - 1;
    ELSE
      fitting := tried;
    END IF;
    tried := ceiling - (ceiling - fitting) / 2;
  END LOOP;
  RETURN fitting;
END $$;

-- `room` comes with the narrowest column as its limit. `call` has the generator's arguments.
CREATE OR REPLACE FUNCTION idgen_catalog.room_in_format(room idgen_catalog.room, call jsonb, longest integer)
  RETURNS idgen_catalog.room
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_row_format(call ->> 'format');
  day constant timestamp := idgen_catalog.today(f, call ->> 'zone');
  period constant bigint := idgen_catalog.period_of(f, day);
  ceiling constant bigint := CASE WHEN room.seq IS NULL THEN idgen_catalog.highest_count(period) ELSE 999999999 END;
BEGIN
  room.position := CASE WHEN room.seq IS NULL
    THEN idgen_catalog.fullest_count(call ->> 'series', (call -> 'per_count')::integer, period)
    ELSE idgen_catalog.seen_position(room.seq) END;
  IF room.seq IS NOT NULL THEN
    room.position := CASE WHEN div(room.position, 1000000000) < period THEN 0 ELSE room.position % 1000000000 END;
  END IF;
  room.maximum := idgen_catalog.largest_count(f, day, ceiling, room.holds, longest);
  IF room.maximum = ceiling THEN
    SELECT 'format', call ->> 'format' INTO room.limiter, room.limited_by;
  END IF;
  RETURN room;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.room_in_layout(room idgen_catalog.room, layout text) RETURNS idgen_catalog.room
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  last constant bigint := idgen_catalog.last_snowflake(layout);
BEGIN
  IF (room.maximum < last) IS NOT TRUE THEN
    SELECT last, 'layout', layout INTO room.maximum, room.limiter, room.limited_by;
  END IF;
  room.position := last;
  BEGIN
    room.position := idgen_catalog.snowflake_now(layout);
  EXCEPTION WHEN datetime_field_overflow THEN
  END;
  RETURN room;
END $$;

-- A sequence that has gone on beyond zero from where it started has left the values on that side behind.
CREATE OR REPLACE FUNCTION idgen_catalog.room_in_sequence(room idgen_catalog.room) RETURNS idgen_catalog.room
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := (SELECT s FROM pg_sequence s WHERE seqrelid = room.seq);
  direction constant integer := sign(options.seqincrement);
  own_end numeric := CASE direction WHEN 1 THEN options.seqmax ELSE options.seqmin END;
BEGIN
  room.position := idgen_catalog.seen_position(room.seq);
  room.origin := CASE direction WHEN 1 THEN options.seqmin ELSE options.seqmax END::numeric - direction;
  IF direction < 0 THEN
    room.maximum := -room.maximum - 1;
    room.origin := CASE WHEN room.position <= 0 THEN least(room.origin, 0) ELSE room.origin END;
  ELSIF room.position < 0 AND options.seqstart > 0 THEN
    own_end := 0;
  ELSIF options.seqstart >= 0 THEN
    room.origin := greatest(room.origin, 0);
  END IF;
  room.origin := greatest(room.origin, -room.holds - 2);
  IF (room.maximum * direction <= own_end * direction) IS NOT TRUE THEN
    SELECT own_end, 'sequence', room.seq::text INTO room.maximum, room.limiter, room.limited_by;
  END IF;
  RETURN room;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.room_in_mask(room idgen_catalog.room, expression text) RETURNS idgen_catalog.room
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  digits constant text := idgen_catalog.call_in(expression, 'idgen_mask_bigint', '{id,key,digits}') ->> 'digits';
  code constant jsonb := idgen_catalog.call_in(expression, 'idgen_mask_code', '{id,key,length}');
  highest constant numeric := round(CASE WHEN digits ~ '^[0-9]{1,2}$' THEN 10::numeric ^ digits::integer
    WHEN code ->> 'length' ~ '^[0-9]{1,2}$' THEN 32::numeric ^ (code ->> 'length')::integer END - 1);
BEGIN
  IF code IS NOT NULL THEN
    room.maximum := NULL;
  END IF;
  IF highest < coalesce(room.maximum, 'infinity') THEN
    room.maximum := highest;
    room.limiter := 'mask';
    room.limited_by := CASE WHEN code IS NULL THEN 'idgen_mask_bigint' ELSE 'idgen_mask_code' END;
  END IF;
  RETURN room;
END $$;

-- Of any type. A default whose arguments are no constants, or are wrong, has no room to tell.
CREATE OR REPLACE FUNCTION idgen_catalog.rooms(only_integers boolean) RETURNS SETOF idgen_catalog.room
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off SET enable_nestloop = on AS $$
DECLARE
  key record;
  room idgen_catalog.room;
BEGIN
  FOR key IN
    WITH filled AS MATERIALIZED (
      SELECT *, idgen_catalog.generator_call(expression, generator) AS call FROM idgen_catalog.filled_columns()
      UNION ALL
      SELECT setup.tbl, number, col, 'idgen_gapless', NULL, NULL, true, jsonb_build_object(
               'series', s.series, 'format', format, 'zone', zone, 'per_count', cardinality(per))
        FROM idgen_catalog.readable_numbering s, idgen_catalog.setup_of(s.tbl, s.series) setup
       WHERE NOT is_inherited AND format IS NOT NULL AND (idgen_catalog.table_named(s.tbl)).relpersistence <> 't'
    )
    SELECT filled.*, own.*, r.reference, r.highest AS reference_holds
      FROM filled LEFT JOIN idgen_catalog.narrowest_references(
             ARRAY(SELECT tbl FROM filled), ARRAY(SELECT num FROM filled)) r ON (r.tbl, r.num) = (filled.tbl, filled.num)
     CROSS JOIN LATERAL (SELECT capacity.* FROM pg_attribute, idgen_catalog.capacity_of(atttypid, atttypmod) capacity
                          WHERE (attrelid, attnum) = (filled.tbl, filled.num) OFFSET 0) own
     WHERE own.is_integer OR NOT only_integers ORDER BY filled.tbl::text COLLATE "C", filled.num
  LOOP
    room := ROW(key.tbl, key.col, key.is_integer, key.generator, key.seq, 0, NULL, NULL, 'column',
                format('%s.%I', key.tbl, key.col), CASE WHEN key.is_plain THEN least(key.highest, key.reference_holds) END);
    room.maximum := room.holds;
    IF key.reference_holds < key.highest THEN
      room.limiter := 'reference';
      room.limited_by := key.reference;
    END IF;
    IF key.is_plain AND key.expression LIKE '%idgen_mask%' THEN
      room := idgen_catalog.room_in_mask(room, key.expression);
    END IF;
    BEGIN
      room := CASE key.generator
        WHEN 'idgen_snowflake' THEN idgen_catalog.room_in_layout(room, key.call ->> 'layout')
        WHEN 'idgen_gapless' THEN idgen_catalog.room_in_format(room, '{"per_count": 0}' || key.call, key.longest)
        WHEN 'idgen_serial' THEN CASE WHEN key.seq IS NOT NULL
          THEN idgen_catalog.room_in_format(room, key.call, CASE WHEN key.is_plain THEN key.longest END) END
        ELSE CASE WHEN key.seq IS NOT NULL THEN idgen_catalog.room_in_sequence(room) END END;
    EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
      CONTINUE;
    END;
    CONTINUE WHEN room.maximum IS NULL;
    -- A serial that the application draws, and not a counter far beyond its column.
    CONTINUE WHEN key.expression IS NULL AND room.position > room.maximum AND idgen_catalog.has_period(room.position);
    RETURN NEXT room;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.used_of(room idgen_catalog.room, maximum numeric) RETURNS float8
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN room.position IS NULL THEN NULL WHEN maximum = room.origin THEN 1
              ELSE least(greatest((room.position - room.origin) / (maximum - room.origin), 0), 1) END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_headroom()
  RETURNS TABLE (tbl regclass, col name, "position" numeric, maximum numeric, used_fraction float8, limited_by text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_monitor('function idgen_headroom');
  SELECT tbl, col, "position", maximum, idgen_catalog.used_of(room, maximum), limited_by FROM idgen_catalog.rooms(true) room;
END;
COMMENT ON FUNCTION @extschema@.idgen_headroom() IS
  'how much is used of each integer column that a sequence or a generator fills';

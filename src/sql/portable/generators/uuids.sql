-- UUIDs, which keep no stored state. Version 7 is laid out as in src/core/uuid.hpp: 48 bits of Unix
-- milliseconds, 16 of their fraction, and 58 random ones.

CREATE OR REPLACE FUNCTION idgen_catalog.make_uuid7(unix_ms bigint, fraction integer, random bigint) RETURNS uuid
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN encode(int8send((unix_ms << 16) | 28672 | (fraction >> 4))
                || int8send((1::bigint << 63) | ((fraction & 15)::bigint << 58) | (random & 288230376151711743)),
                'hex')::uuid;

-- Four bytes of length come first.
CREATE OR REPLACE FUNCTION idgen_catalog.uuid_of(bits varbit) RETURNS uuid
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN encode(substr(varbit_send(bits), 5), 'hex')::uuid;

-- The low 62 bits of a version 4 UUID are random.
CREATE OR REPLACE FUNCTION idgen_catalog.random_bits() RETURNS bigint
  LANGUAGE sql PARALLEL SAFE RETURN ('x' || encode(substr(uuid_send(gen_random_uuid()), 9), 'hex'))::bit(64)::bigint;

CREATE OR REPLACE FUNCTION idgen_catalog.uuid7_ms(at timestamptz) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  unix_ms constant bigint := idgen_catalog.finite(idgen_catalog.unix_ms(at));
BEGIN
  IF unix_ms NOT BETWEEN 0 AND 281474976710655 THEN
    RAISE datetime_field_overflow USING MESSAGE = format('time "%s" is out of range for a version 7 UUID', at);
  END IF;
  RETURN unix_ms;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.micros_of(at timestamptz) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN date_part('microseconds', at AT TIME ZONE 'UTC')::integer % 1000;

CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid4() RETURNS uuid
  LANGUAGE sql PARALLEL SAFE RETURN gen_random_uuid();

-- It returns only once its microsecond is over, so a later call has a later one, in any connection.
CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid7() RETURNS uuid
  LANGUAGE plpgsql PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  at constant timestamptz := clock_timestamp();
  unix_ms constant bigint := idgen_catalog.unix_ms(at);
  fraction constant integer := idgen_catalog.micros_of(at) * 65536 / 1000;
  id constant uuid := idgen_catalog.make_uuid7(unix_ms, fraction, idgen_catalog.random_bits());
BEGIN
  WHILE clock_timestamp() = at LOOP
  END LOOP;
  RETURN id;
END $$;

-- Many old rows share a time, so the fractions within its microsecond are random too.
CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid7_at(at timestamptz) RETURNS uuid
  LANGUAGE sql STRICT PARALLEL SAFE
  RETURN idgen_catalog.make_uuid7(
    idgen_catalog.uuid7_ms(at),
    idgen_catalog.micros_of(at) * 65536 / 1000 + (idgen_catalog.random_bits() & 63)::integer,
    idgen_catalog.random_bits());

CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid7_min(at timestamptz) RETURNS uuid
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.make_uuid7(idgen_catalog.uuid7_ms(at), 0, 0);

CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid7_time(id uuid) RETURNS timestamptz
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN CASE WHEN get_byte(uuid_send(id), 6) >> 4 = 7 AND get_byte(uuid_send(id), 8) >> 6 = 2
    THEN idgen_catalog.time_at(idgen_catalog.number_in(substr(uuid_send(id), 1, 6))) END;

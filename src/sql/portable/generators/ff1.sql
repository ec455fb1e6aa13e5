-- NIST SP 800-38G FF1, on numbers whose halves have at most 61 bits. Secrets stand only in expressions that need no plan.

CREATE OR REPLACE FUNCTION idgen_catalog.size_of(radix integer, digits integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN (radix::float8 ^ digits)::bigint;

-- What ends a round's message: its number and the other half.
CREATE OR REPLACE FUNCTION idgen_catalog.round_bytes(round bigint, half bigint, half_bytes integer) RETURNS bytea
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN half_bytes < 8 THEN substr(int8send((round << (8 * half_bytes)) | half), 8 - half_bytes)
              ELSE substr(int8send(round), 8) || int8send(half) END;

-- Adds or subtracts y, given as 8 unsigned bytes. `bias` is congruent to 2^63, and at most the size.
CREATE OR REPLACE FUNCTION idgen_catalog.mixed(half bigint, direction bigint, y bytea, size bigint, bias bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (half + size + direction * ((('x' || encode(y, 'hex'))::bit(64)::bigint # (1::bigint << 63)) % size + bias) % size) % size;

CREATE OR REPLACE FUNCTION idgen_catalog.ff1(
    secret bytea, is_forward boolean, radix integer, digits integer, tweak text, value numeric) RETURNS numeric
  LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
  SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  high_size constant bigint := idgen_catalog.size_of(radix, digits / 2);
  low_size constant bigint := idgen_catalog.size_of(radix, digits - digits / 2);
  half_bytes constant integer := (length(to_hex(low_size - 1)) + 1) / 2;
  tweak_bytes constant bytea := convert_to(tweak, 'UTF8');
  -- The blocks P and Q, up to the round's number.
  head constant bytea := int8send((x'010201'::bigint << 40) + (radix << 16) + 2560 + digits / 2)
    || int8send((digits::bigint << 32) + length(tweak_bytes)) || tweak_bytes
    || decode(repeat('00', (-length(tweak_bytes) - half_bytes - 1) & 15), 'hex');
  -- y begins the last block of the MAC. For halves of over 32 bits it has 12 bytes, but their sizes are
  -- powers of two, so its last 8 give the same remainder.
  y_from constant integer := length(head) + half_bytes - CASE WHEN half_bytes <= 4 THEN 14 ELSE 10 END;
  high_bias constant bigint := 9223372036854775807 % high_size + 1;
  low_bias constant bigint := 9223372036854775807 % low_size + 1;
  high bigint := div(value, low_size);
  low bigint := value % low_size;
BEGIN
  IF is_forward THEN
    FOR round IN 0 .. 8 BY 2 LOOP
      high := idgen_catalog.mixed(high, 1, substr(idgen_catalog.aes_cbc(
        head || idgen_catalog.round_bytes(round, low, half_bytes), secret), y_from, 8), high_size, high_bias);
      low := idgen_catalog.mixed(low, 1, substr(idgen_catalog.aes_cbc(
        head || idgen_catalog.round_bytes(round + 1, high, half_bytes), secret), y_from, 8), low_size, low_bias);
    END LOOP;
  ELSE
    FOR round IN REVERSE 8 .. 0 BY 2 LOOP
      low := idgen_catalog.mixed(low, -1, substr(idgen_catalog.aes_cbc(
        head || idgen_catalog.round_bytes(round + 1, high, half_bytes), secret), y_from, 8), low_size, low_bias);
      high := idgen_catalog.mixed(high, -1, substr(idgen_catalog.aes_cbc(
        head || idgen_catalog.round_bytes(round, low, half_bytes), secret), y_from, 8), high_size, high_bias);
    END LOOP;
  END IF;
  RETURN high::numeric * low_size + low;
END $$;

-- Masks: NIST SP 800-38G FF1, on numbers. Secrets stand only in expressions that need no plan.

CREATE OR REPLACE FUNCTION idgen_catalog.ff1(
    secret bytea, is_forward boolean, radix integer, digits integer, tweak text, value numeric) RETURNS numeric
  LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
  SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  sizes constant bigint[] := ARRAY[radix::numeric ^ (digits / 2), radix::numeric ^ (digits - digits / 2)];
  half_bytes constant integer := (length(to_hex(sizes[2] - 1)) + 1) / 2;
  tweak_bytes constant bytea := convert_to(tweak, 'UTF8');
  -- The blocks P and Q, up to the round's number.
  head constant bytea := decode('010201', 'hex') || substr(int4send(radix), 2) || int2send((2560 + digits / 2)::int2)
    || int4send(digits) || int4send(length(tweak_bytes)) || tweak_bytes
    || decode(repeat('00', (-length(tweak_bytes) - half_bytes - 1) & 15), 'hex');
  halves bigint[] := ARRAY[div(value, sizes[2]), value % sizes[2]];
  round integer;
  changed integer;
  mac bytea;
  offset_by numeric;
BEGIN
  FOR step IN 0 .. 9 LOOP
    round := CASE WHEN is_forward THEN step ELSE 9 - step END;
    changed := round % 2 + 1;
    mac := idgen_catalog.aes_cbc(head || substr(int4send(round), 4)
                                 || substr(int8send(halves[3 - changed]), 9 - half_bytes), secret);
    mac := substr(mac, length(mac) - 15, CASE WHEN half_bytes <= 4 THEN 8 ELSE 12 END);
    offset_by := (idgen_catalog.number_in(substr(mac, 1, length(mac) - 6)) * 281474976710656::numeric
                  + idgen_catalog.number_in(substr(mac, length(mac) - 5))) % sizes[changed];
    halves[changed] := (halves[changed] + CASE WHEN is_forward THEN offset_by ELSE sizes[changed] - offset_by END)
                       % sizes[changed];
  END LOOP;
  RETURN halves[1]::numeric * sizes[2] + halves[2];
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.mask_id(caller idgen_catalog.caller, is_forward boolean, id text, key text)
  RETURNS text
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(
    caller, 'application', CASE WHEN is_forward THEN 'idgen_mask(%1$s.idgen, text)' ELSE 'idgen_unmask(text, text)' END);
  printed constant text := idgen_catalog.try_id(id);
  ordinal constant bigint := idgen_catalog.ff1(idgen_catalog.secret_of(key), is_forward, 36, 12, right(printed, 3),
    ((idgen_catalog.triple(printed, 1)::bigint * 46656 + idgen_catalog.triple(printed, 4)) * 46656
     + idgen_catalog.triple(printed, 7)) * 46656 + idgen_catalog.triple(printed, 10));
BEGIN
  IF id IS NOT NULL AND printed IS NULL THEN
    RAISE invalid_text_representation USING
      MESSAGE = format('invalid input syntax for type idgen: "%s"', idgen_catalog.quotable(id));
  END IF;
  RETURN idgen_catalog.print_ordinal(ordinal / idgen_catalog.field_size(), ordinal % idgen_catalog.field_size())
         || right(printed, 3);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.mask_bigint(
    caller idgen_catalog.caller, is_forward boolean, id bigint, key text, digits integer, tweak text) RETURNS bigint
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application',
    CASE WHEN is_forward THEN 'idgen_mask_bigint' ELSE 'idgen_unmask_bigint' END || '(bigint, text, integer, text)');
BEGIN
  PERFORM idgen_catalog.require_given('tweak', tweak IS NOT NULL);
  RETURN idgen_catalog.ff1(
    idgen_catalog.secret_of(key), is_forward, CASE WHEN digits IS NULL THEN 2 ELSE 10 END,
    CASE WHEN digits IS NULL OR id IS NULL THEN 63
         ELSE idgen_catalog.in_range('digits', digits, 6, 18, '22023')::integer END,
    tweak, CASE WHEN id IS NOT NULL THEN
      idgen_catalog.in_range('id', id, 0, coalesce(10::numeric ^ digits - 1, 9223372036854775807)::bigint) END);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask(id @extschema@.idgen, key text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN replace(idgen_catalog.mask_id(idgen_catalog.me(), true, id, key), '#', '0');

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask(masked text, key text) RETURNS @extschema@.idgen
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_id(idgen_catalog.me(), false, masked, key);

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_bigint(id bigint, key text, digits integer DEFAULT NULL, tweak text DEFAULT '')
  RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_bigint(idgen_catalog.me(), true, id, key, digits, tweak);

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_bigint(
    masked bigint, key text, digits integer DEFAULT NULL, tweak text DEFAULT '') RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_bigint(idgen_catalog.me(), false, masked, key, digits, tweak);

CREATE OR REPLACE FUNCTION idgen_catalog.mask_code(
    caller idgen_catalog.caller, id bigint, key text, length integer, prefix text) RETURNS text
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_mask_code(bigint, text, integer, text)');
  value numeric;
  code text := '';
BEGIN
  PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL), idgen_catalog.require_given('length', length IS NOT NULL);
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), true, 32, length, prefix, CASE WHEN id IS NOT NULL THEN
    idgen_catalog.in_range('id', id, 0, idgen_catalog.ones(
      least(5 * idgen_catalog.in_range('length', length, 4, 13, '22023')::integer, 63))) END);
  IF value IS NULL THEN
    RETURN NULL;
  END IF;
  FOR place IN 1 .. length LOOP
    code := substr('0123456789abcdefghjkmnpqrstvwxyz', (value % 32)::integer + 1, 1) || code;
    value := div(value, 32);
  END LOOP;
  RETURN prefix || code;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_code(id bigint, key text, length integer DEFAULT 13, prefix text DEFAULT '')
  RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_code(idgen_catalog.me(), id, key, length, prefix);

-- Forgives what people do when they copy a code: case, hyphens, outer white space, I, L and O.
CREATE OR REPLACE FUNCTION idgen_catalog.unmask_code(
    caller idgen_catalog.caller, code text, key text, length integer, prefix text) RETURNS bigint
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_unmask_code(text, text, integer, text)');
  start constant text COLLATE "C" := left(idgen_catalog.folded(prefix || '.'), -1);
  written constant text COLLATE "C" :=
    CASE WHEN octet_length(code) <= octet_length(prefix) + 256 THEN idgen_catalog.folded(code) END;
  digits constant text COLLATE "C" := translate(substr(written, length(start) + 1), 'ilo-', '110');
  value numeric;
BEGIN
  PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL), idgen_catalog.require_given('length', length IS NOT NULL);
  IF starts_with(written, start) AND length(digits) = length AND digits ~ '^[0-9a-tv-z]+$' THEN
    value := 0;
    FOR place IN 1 .. length LOOP
      value := value * 32 + strpos('123456789abcdefghjkmnpqrstvwxyz', substr(digits, place, 1));
    END LOOP;
  END IF;
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), false, 32,
                             idgen_catalog.in_range('length', length, 4, 13, '22023')::integer, prefix, value);
  RETURN CASE WHEN value <= 9223372036854775807 THEN value END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_code(code text, key text, length integer DEFAULT 13, prefix text DEFAULT '')
  RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.unmask_code(idgen_catalog.me(), code, key, length, prefix);

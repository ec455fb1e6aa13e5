-- Masks and codes.

-- in_range, without the cost of a call if all is well.
CREATE OR REPLACE FUNCTION idgen_catalog.within(what text, value bigint, lowest bigint, highest bigint, code text DEFAULT '22003')
  RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN value BETWEEN lowest AND highest THEN value ELSE idgen_catalog.in_range(what, value, lowest, highest, code) END;

CREATE OR REPLACE FUNCTION idgen_catalog.mask_id(caller idgen_catalog.caller, is_forward boolean, id text, key text)
  RETURNS text
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(
    caller, 'application', CASE WHEN is_forward THEN 'idgen_mask(%1$s.idgen, text)' ELSE 'idgen_unmask(idgen_catalog.c_text, text)' END);
  -- An id that is to be masked has passed its domain's check.
  printed constant text := CASE WHEN is_forward THEN id ELSE idgen_catalog.try_id(id) END;
  digits constant bytea := replace(printed COLLATE "C", '#', '0');
  ordinal constant bigint := idgen_catalog.ff1(idgen_catalog.secret_of(key), is_forward, 36, 12, right(printed, 3),
    idgen_catalog.ordinal_of(digits));
BEGIN
  IF printed IS NULL THEN
    PERFORM idgen_catalog.read_id(id);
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
  IF tweak IS NULL THEN
    PERFORM idgen_catalog.require_given('tweak', false);
  END IF;
  RETURN idgen_catalog.ff1(
    idgen_catalog.secret_of(key), is_forward, CASE WHEN digits IS NULL THEN 2 ELSE 10 END,
    CASE WHEN digits IS NULL OR id IS NULL THEN 63
         ELSE idgen_catalog.within('digits', digits, 6, 18, '22023')::integer END,
    tweak, CASE WHEN id IS NOT NULL THEN
      idgen_catalog.within('id', id, 0, coalesce(10::numeric ^ digits - 1, 9223372036854775807)::bigint) END);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask(id @extschema@.idgen, key text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN replace(idgen_catalog.mask_id(idgen_catalog.me(), true, id, key), '#', '0');

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask(masked idgen_catalog.c_text, key text) RETURNS @extschema@.idgen
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_id(idgen_catalog.me(), false, masked, key);

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_bigint(id bigint, key text, digits integer DEFAULT NULL, tweak text DEFAULT '')
  RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_bigint(idgen_catalog.me(), true, id, key, digits, tweak);

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_bigint(
    masked bigint, key text, digits integer DEFAULT NULL, tweak text DEFAULT '') RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_bigint(idgen_catalog.me(), false, masked, key, digits, tweak);

CREATE OR REPLACE FUNCTION idgen_catalog.code_digit(number integer) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN chr(get_byte('0123456789abcdefghjkmnpqrstvwxyz', number));

CREATE OR REPLACE FUNCTION idgen_catalog.code_digit_value(digit text) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN strpos('123456789abcdefghjkmnpqrstvwxyz', digit COLLATE "C");

CREATE OR REPLACE FUNCTION idgen_catalog.mask_code(
    caller idgen_catalog.caller, id bigint, key text, length integer, prefix text) RETURNS text
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_mask_code(bigint, text, integer, text)');
  value numeric;
  rest bigint;
  code text;
BEGIN
  IF prefix IS NULL OR length IS NULL THEN
    PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL), idgen_catalog.require_given('length', false);
  END IF;
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), true, 32, length, prefix, CASE WHEN id IS NOT NULL THEN
    CASE WHEN idgen_catalog.within('length', length, 4, 13, '22023') > 0
      THEN idgen_catalog.within('id', id, 0, idgen_catalog.ones(least(5 * length, 63))) END END);
  IF value IS NULL THEN
    RETURN NULL;
  END IF;
  -- Thirteen digits are 65 bits.
  code := idgen_catalog.code_digit((value % 32)::integer);
  rest := div(value, 32);
  FOR place IN 0 .. length - 2 LOOP
    code := idgen_catalog.code_digit(((rest >> (5 * place)) & 31)::integer) || code;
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
  IF prefix IS NULL OR length IS NULL THEN
    PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL), idgen_catalog.require_given('length', false);
  END IF;
  IF starts_with(written, start) AND length(digits) = length AND digits ~ '^[0-9a-tv-z]+$' THEN
    value := 0;
    FOR place IN 1 .. length LOOP
      value := value * 32 + idgen_catalog.code_digit_value(substr(digits, place, 1));
    END LOOP;
  END IF;
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), false, 32,
                             idgen_catalog.within('length', length, 4, 13, '22023')::integer, prefix, value);
  RETURN CASE WHEN value <= 9223372036854775807 THEN value END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_code(code text, key text, length integer DEFAULT 13, prefix text DEFAULT '')
  RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.unmask_code(idgen_catalog.me(), code, key, length, prefix);

-- Bits 49 to 52 are the version, and 65 and 66 the variant.
CREATE OR REPLACE FUNCTION idgen_catalog.mask_uuid(caller idgen_catalog.caller, is_forward boolean, id uuid, key text) RETURNS uuid
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application',
    CASE WHEN is_forward THEN 'idgen_mask_uuid' ELSE 'idgen_unmask_uuid' END || '(uuid, text)');
  half_size constant bigint := 1::bigint << 61;
  bits varbit := idgen_catalog.bits_of(id);
  is_fit constant boolean := substring(bits, 49, 4) || substring(bits, 65, 2) = CASE WHEN is_forward THEN B'011110' ELSE B'010010' END;
  value numeric;
BEGIN
  bits := CASE WHEN is_fit THEN substring(bits, 1, 48) || substring(bits, 53, 12) || substring(bits, 67) END;
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), is_forward, 2, 122, '',
                             bits::bit(61)::bigint::numeric * half_size + substring(bits, 62)::bit(61)::bigint);
  IF is_forward AND NOT is_fit THEN
    RAISE invalid_parameter_value USING MESSAGE = format('UUID "%s" is not of version 7', id);
  END IF;
  bits := div(value, half_size)::bigint::bit(61) || (value % half_size)::bigint::bit(61);
  RETURN idgen_catalog.uuid_of(substring(bits, 1, 48) || CASE WHEN is_forward THEN B'0100' ELSE B'0111' END
                               || substring(bits, 49, 12) || B'10' || substring(bits, 61));
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_uuid(id uuid, key text) RETURNS uuid
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_uuid(idgen_catalog.me(), true, id, key);

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_uuid(id uuid, key text) RETURNS uuid
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_uuid(idgen_catalog.me(), false, id, key);

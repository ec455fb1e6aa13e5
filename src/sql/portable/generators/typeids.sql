-- TypeIDs and ULIDs, as in src/core/uuid_text.hpp. The planner puts the bodies of idgen_typeid and
-- idgen_from_typeid in their places, and so checks a constant prefix only once.

CREATE OR REPLACE FUNCTION idgen_catalog.uuid_digits(id uuid) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  bits constant varbit := B'00' || idgen_catalog.bits_of(id);
  digits text := '';
  piece integer;
BEGIN
  FOR start IN 1 .. 121 BY 10 LOOP
    piece := substring(bits, start, 10)::integer;
    digits := digits || idgen_catalog.code_digit(piece >> 5) || idgen_catalog.code_digit(piece & 31);
  END LOOP;
  RETURN digits;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.uuid_in_digits(digits text) RETURNS uuid
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  bits varbit := '';
BEGIN
  IF octet_length(digits) <> 26 OR digits COLLATE "C" !~ '^[0-7][0-9a-hjkmnp-tv-z]+$' THEN
    RETURN NULL;
  END IF;
  FOR place IN 1 .. 26 LOOP
    bits := bits || idgen_catalog.code_digit_value(substr(digits, place, 1))::bit(5);
  END LOOP;
  RETURN idgen_catalog.uuid_of(substring(bits, 3));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_typeid_head(head text) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN octet_length(head) <= 64 AND head COLLATE "C" ~ '^(?:[a-z](?:[a-z_]*[a-z])?_)?$';

-- What stands before the digits.
CREATE OR REPLACE FUNCTION idgen_catalog.typeid_head(prefix text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  head constant text := CASE WHEN octet_length(prefix) = 0 THEN '' ELSE left(prefix, 64) || '_' END;
BEGIN
  IF idgen_catalog.is_typeid_head(head) IS NOT TRUE THEN
    PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL);
    RAISE invalid_parameter_value USING MESSAGE = format('invalid TypeID prefix: "%s"', idgen_catalog.quotable(prefix)),
      HINT = 'A prefix has at most 63 of the characters a-z and "_", with a letter at each end.';
  END IF;
  RETURN head;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.uuid_in_typeid(id text, head text) RETURNS uuid
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN octet_length(id) <= 90 AND coalesce(left(id, -26) COLLATE "C" = head, idgen_catalog.is_typeid_head(left(id, -26)))
           THEN idgen_catalog.uuid_in_digits(right(id, 26)) END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_typeid(prefix text DEFAULT '') RETURNS text
  LANGUAGE sql PARALLEL SAFE RETURN idgen_catalog.typeid_head(prefix) || idgen_catalog.uuid_digits(@extschema@.idgen_uuid7());

CREATE OR REPLACE FUNCTION @extschema@.idgen_to_typeid(id uuid, prefix text DEFAULT '') RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.typeid_head(prefix) || idgen_catalog.uuid_digits(id);

CREATE OR REPLACE FUNCTION @extschema@.idgen_from_typeid(id text, prefix text DEFAULT NULL) RETURNS uuid
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.uuid_in_typeid(id, CASE WHEN prefix IS NOT NULL THEN idgen_catalog.typeid_head(prefix) END);

CREATE OR REPLACE FUNCTION @extschema@.idgen_to_ulid(id uuid) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN upper(idgen_catalog.uuid_digits(id) COLLATE "C");

CREATE OR REPLACE FUNCTION @extschema@.idgen_ulid() RETURNS text
  LANGUAGE sql PARALLEL SAFE RETURN @extschema@.idgen_to_ulid(@extschema@.idgen_uuid7());

CREATE OR REPLACE FUNCTION @extschema@.idgen_from_ulid(id text) RETURNS uuid
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.uuid_in_digits(idgen_catalog.word_in(id));

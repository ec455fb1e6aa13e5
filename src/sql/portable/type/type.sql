-- The id as text, in its printed form only, so that text's order and equality are the id's.
-- It is made whenever it is missing, since it goes with idgen's schema.
DO $$ BEGIN IF to_regtype('@extschema@.idgen') IS NULL THEN
CREATE DOMAIN @extschema@.idgen AS text COLLATE "C" CONSTRAINT printed_form CHECK (
  octet_length(VALUE) = 15 AND btrim(textsend(VALUE), '#0123456789abcdefghijklmnopqrstuvwxyz') = ''
  -- After each field's fill, no leading 0 and no more fill. A regular expression takes three times as long.
  AND NOT CASE
    WHEN VALUE LIKE '#####%' THEN VALUE LIKE '######%'
    WHEN VALUE LIKE '####%' THEN VALUE LIKE '####0%' OR VALUE LIKE '_____#%'
    WHEN VALUE LIKE '###%' THEN VALUE LIKE '###0%' OR VALUE LIKE '____%#_________%'
    WHEN VALUE LIKE '##%' THEN VALUE LIKE '##0%' OR VALUE LIKE '___%#_________%'
    ELSE VALUE LIKE '0%' OR VALUE LIKE '#0%' OR VALUE LIKE '_%#_________%' END
  AND NOT CASE
    WHEN VALUE NOT LIKE '______###%' THEN CASE
      WHEN VALUE LIKE '______##%' THEN VALUE LIKE '______##0%' OR VALUE LIKE '_________%#___%'
      ELSE VALUE LIKE '______0%' OR VALUE LIKE '______#0%' OR VALUE LIKE '_______%#___%' END
    WHEN VALUE NOT LIKE '______####%' THEN VALUE LIKE '______###0%' OR VALUE LIKE '__________%#___%'
    ELSE VALUE LIKE '______####0%' OR VALUE LIKE '___________#%' END
  AND CASE WHEN VALUE NOT LIKE '_____________%#%' THEN VALUE NOT LIKE '%0__' AND VALUE NOT LIKE '%#0_'
           ELSE VALUE LIKE '%##_' AND VALUE NOT LIKE '%#' END);
END IF; END $$;
COMMENT ON DOMAIN @extschema@.idgen IS 'a high-low id: session, counter and class';

-- How many sessions there are, and how many counters each has: 36^6. The planner puts in the number.
CREATE OR REPLACE FUNCTION idgen_catalog.field_size() RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 2176782336;

-- Characters are packed into integers, since joining strings would cost more than the rest of an insert.
CREATE OR REPLACE FUNCTION idgen_catalog.digit_code(number integer) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN get_byte('0123456789abcdefghijklmnopqrstuvwxyz', number % 36);

CREATE OR REPLACE FUNCTION idgen_catalog.place_code(number bigint, unit bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN number < unit THEN ascii('#') ELSE idgen_catalog.digit_code((number / unit)::integer) END;

CREATE OR REPLACE FUNCTION idgen_catalog.field_bytes(number bigint) RETURNS bytea
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN substr(int8send(
    (idgen_catalog.place_code(number, 60466176) << 40) | (idgen_catalog.place_code(number, 1679616) << 32)
    | (idgen_catalog.place_code(number, 46656) << 24) | (idgen_catalog.place_code(number, 1296) << 16)
    | (idgen_catalog.place_code(number, 36) << 8) | idgen_catalog.digit_code((number % 36)::integer)), 3);

CREATE OR REPLACE FUNCTION idgen_catalog.print_ordinal(session bigint, counter bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN encode(idgen_catalog.field_bytes(session) || idgen_catalog.field_bytes(counter), 'escape');

-- Of the three characters from that place on. Fill counts as 0.
CREATE OR REPLACE FUNCTION idgen_catalog.triple(id text, place integer) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place, 1) COLLATE "C") * 1296
       + strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place + 1, 1) COLLATE "C") * 36
       + strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place + 2, 1) COLLATE "C");

-- Of the printed form's bytes with 0 as fill. In ASCII, 0 is 48 and a is 97.
CREATE OR REPLACE FUNCTION idgen_catalog.field_in(id bytea, start integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (((((get_byte(id, start) - 48) % 39 * 36 + (get_byte(id, start + 1) - 48) % 39) * 36 + (get_byte(id, start + 2) - 48) % 39) * 36
           + (get_byte(id, start + 3) - 48) % 39) * 36 + (get_byte(id, start + 4) - 48) % 39) * 36::bigint + (get_byte(id, start + 5) - 48) % 39;

CREATE OR REPLACE FUNCTION idgen_catalog.ordinal_of(id bytea) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.field_in(id, 0) * idgen_catalog.field_size() + idgen_catalog.field_in(id, 6);

-- Any spelling of a field in the printed form, or NULL.
CREATE OR REPLACE FUNCTION idgen_catalog.read_field(field text, width integer) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN field COLLATE "C" ~ '^(#*[0-9a-z]+|[0-9a-z]+#*)$'
    THEN lpad(coalesce(nullif(ltrim(btrim(field, '#'), '0'), ''), '0'), width, '#') END;

-- btrim takes twelve bytes for each character of a text, and none for a bytea's.
CREATE OR REPLACE FUNCTION idgen_catalog.word_in_long_text(value text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  word bytea;
BEGIN
  IF octet_length(idgen_catalog.trimmed(left(value, 256))) <= 26 THEN
    word := btrim(convert_to(value, getdatabaseencoding()), convert_to(E' \t\n\013\f\r', 'SQL_ASCII'));
  END IF;
  RETURN CASE WHEN length(word) <= 26 THEN idgen_catalog.folded(encode(word, 'escape')) END;
END $$;

-- An id, a class or a ULID, trimmed and in lower case.
CREATE OR REPLACE FUNCTION idgen_catalog.word_in(value text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN octet_length(value) <= 256 THEN idgen_catalog.folded(value) ELSE idgen_catalog.word_in_long_text(value) END;

CREATE OR REPLACE FUNCTION idgen_catalog.try_id(id text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  id := idgen_catalog.word_in(id);
  RETURN CASE WHEN octet_length(id) = 15 THEN idgen_catalog.read_field(left(id, 6), 6)
    || idgen_catalog.read_field(substr(id, 7, 6), 6) || idgen_catalog.read_field(substr(id, 13), 3) END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.read_id(id text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  printed constant text := idgen_catalog.try_id(id);
BEGIN
  IF printed IS NULL THEN
    RAISE invalid_text_representation USING
      MESSAGE = format('invalid input syntax for type idgen: "%s"', idgen_catalog.quotable(id));
  END IF;
  RETURN printed;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.read_class(class text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  name constant text := idgen_catalog.word_in(class);
  suffix constant text := CASE WHEN octet_length(name) <= 3 THEN idgen_catalog.read_field(name, 3) END;
BEGIN
  IF suffix IS NULL THEN
    PERFORM idgen_catalog.require_given('class', class IS NOT NULL);
    RAISE invalid_text_representation USING
      MESSAGE = format('invalid idgen class: "%s"', idgen_catalog.quotable(class)),
      HINT = 'A class is 1 to 3 of the characters 0-9 and a-z.';
  END IF;
  RETURN suffix;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.make_id(session bigint, counter bigint, suffix text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  session := idgen_catalog.in_range('session', session, 0, idgen_catalog.field_size() - 1);
  counter := idgen_catalog.in_range('counter', counter, 0, idgen_catalog.field_size() - 1);
  RETURN idgen_catalog.print_ordinal(session, counter) || suffix;
END $$;

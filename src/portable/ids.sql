-- The id as text, in its printed form only, so that text's order and equality are the id's.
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
COMMENT ON DOMAIN @extschema@.idgen IS 'a high-low id: session, counter and class';

CREATE FUNCTION idgen_catalog.home() RETURNS regnamespace
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN (SELECT typnamespace FROM pg_type WHERE oid = pg_typeof(NULL::@extschema@.idgen));

-- Characters are packed into integers, since joining strings would cost more than the rest of an insert.
CREATE FUNCTION idgen_catalog.digit_code(number bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN get_byte('0123456789abcdefghijklmnopqrstuvwxyz', (number % 36)::integer);

CREATE FUNCTION idgen_catalog.place_code(number bigint, unit bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN number < unit THEN ascii('#') ELSE idgen_catalog.digit_code(number / unit) END;

CREATE FUNCTION idgen_catalog.field_bytes(number bigint) RETURNS bytea
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN substr(int8send(
    (idgen_catalog.place_code(number, 60466176) << 40) | (idgen_catalog.place_code(number, 1679616) << 32)
    | (idgen_catalog.place_code(number, 46656) << 24) | (idgen_catalog.place_code(number, 1296) << 16)
    | (idgen_catalog.place_code(number, 36) << 8) | idgen_catalog.digit_code(number)), 3);

CREATE FUNCTION idgen_catalog.print_ordinal(session bigint, counter bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN encode(idgen_catalog.field_bytes(session) || idgen_catalog.field_bytes(counter), 'escape');

-- Of the three characters from that place on. Fill counts as 0.
CREATE FUNCTION idgen_catalog.triple(id text, place integer) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place, 1) COLLATE "C") * 1296
       + strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place + 1, 1) COLLATE "C") * 36
       + strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place + 2, 1) COLLATE "C");

-- Any spelling of a field in the printed form, or NULL.
CREATE FUNCTION idgen_catalog.read_field(field text, width integer) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN field COLLATE "C" ~ '^(#*[0-9a-z]+|[0-9a-z]+#*)$'
    THEN lpad(coalesce(nullif(ltrim(btrim(field, '#'), '0'), ''), '0'), width, '#') END;

CREATE FUNCTION idgen_catalog.try_id(id text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  id := idgen_catalog.folded(id);
  RETURN CASE WHEN octet_length(id) = 15 THEN idgen_catalog.read_field(left(id, 6), 6)
    || idgen_catalog.read_field(substr(id, 7, 6), 6) || idgen_catalog.read_field(substr(id, 13), 3) END;
END $$;

CREATE FUNCTION idgen_catalog.read_class(class text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  name constant text := idgen_catalog.folded(class);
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

CREATE FUNCTION idgen_catalog.make_id(session bigint, counter bigint, suffix text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  session := idgen_catalog.in_range('session', session, 0, 2176782335);
  counter := idgen_catalog.in_range('counter', counter, 0, 2176782335);
  RETURN idgen_catalog.print_ordinal(session, counter) || suffix;
END $$;

CREATE FUNCTION @extschema@.idgen_try(id text) RETURNS @extschema@.idgen
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.try_id(id);

CREATE FUNCTION @extschema@.idgen_is_valid(id text) RETURNS boolean
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.try_id(id) IS NOT NULL;

CREATE FUNCTION @extschema@.idgen_suffix(class text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.read_class(class);

CREATE FUNCTION @extschema@.idgen_make(session bigint, counter bigint, class text)
  RETURNS @extschema@.idgen
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.make_id(session, counter, idgen_catalog.read_class(class));

CREATE FUNCTION @extschema@.idgen_session(id @extschema@.idgen) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.triple(id, 1)::bigint * 46656 + idgen_catalog.triple(id, 4);

CREATE FUNCTION @extschema@.idgen_counter(id @extschema@.idgen) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.triple(id, 7)::bigint * 46656 + idgen_catalog.triple(id, 10);

CREATE FUNCTION @extschema@.idgen_class(id @extschema@.idgen) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN ltrim(right(id, 3), '#');

CREATE FUNCTION @extschema@.idgen_class_number(id @extschema@.idgen) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.triple(id, 13);

CREATE FUNCTION @extschema@.idgen_class_number(class text) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.triple(idgen_catalog.read_class(class), 1);

CREATE FUNCTION @extschema@.idgen_class_name(number integer) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN ltrim(right(idgen_catalog.make_id(
    0, idgen_catalog.in_range('class number', number, 0, 46655), ''), 3), '#');

CREATE FUNCTION @extschema@.idgen_node(id @extschema@.idgen) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.triple(id, 1) / 36;

CREATE FUNCTION @extschema@.idgen_url(id @extschema@.idgen) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN replace(id, '#', '0');

CREATE FUNCTION @extschema@.idgen_is(id @extschema@.idgen, class text) RETURNS boolean
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN right(id, 3) = @extschema@.idgen_suffix(class);

CREATE FUNCTION idgen_catalog.shard_of(key numeric, shards integer) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN key % idgen_catalog.in_range('shard count', shards, 1, 2147483647, '22023');

CREATE FUNCTION @extschema@.idgen_shard(id bigint, shards integer DEFAULT 1024) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(id + 18446744073709551616 * (id < 0)::integer, shards);

CREATE FUNCTION @extschema@.idgen_shard(id @extschema@.idgen, shards integer DEFAULT 1024)
  RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(@extschema@.idgen_session(id) + @extschema@.idgen_counter(id), shards);

-- Of up to seven bytes.
CREATE FUNCTION idgen_catalog.number_in(bytes bytea) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN ('x' || lpad(encode(bytes, 'hex'), 16, '0'))::bit(64)::bigint;

CREATE FUNCTION @extschema@.idgen_shard(id uuid, shards integer DEFAULT 1024) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(idgen_catalog.number_in(substr(uuid_send(id), 10)), shards);

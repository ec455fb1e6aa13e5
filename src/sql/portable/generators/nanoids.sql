-- NanoIDs.

CREATE OR REPLACE FUNCTION idgen_catalog.characters_of(alphabet text) RETURNS text[]
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  characters constant text[] COLLATE "C" := string_to_array(left(alphabet, 257) COLLATE "C", NULL);
  problem constant text := coalesce(
    CASE WHEN getdatabaseencoding() = 'SQL_ASCII' AND EXISTS (SELECT FROM unnest(characters) one WHERE ascii(one) > 127)
      THEN 'The encoding SQL_ASCII knows only ASCII characters.' END,
    (SELECT format('It has "%s" more than once.', one) FROM unnest(characters[:256]) WITH ORDINALITY listed (one, place)
      WHERE array_position(characters, one) < place ORDER BY place LIMIT 1),
    CASE WHEN cardinality(characters) < 2 THEN 'It has too few characters.'
         WHEN cardinality(characters) > 256 THEN 'It has too many characters.' END);
BEGIN
  IF problem IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid alphabet: "%s"', idgen_catalog.quotable(alphabet)),
      DETAIL = problem, HINT = 'An alphabet has 2 to 256 characters, each once.';
  END IF;
  RETURN characters;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.random_text(size bigint, characters text[]) RETURNS text
  LANGUAGE plpgsql PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  count constant integer := cardinality(characters);
  -- The bytes from here on would favour the first characters.
  unfair constant integer := 256 - 256 % count;
  bytes bytea;
  drawn text := '';
BEGIN
  WHILE size > 0 LOOP
    -- Without the bytes of the version and the variant.
    bytes := overlay(uuid_send(gen_random_uuid()) PLACING '' FROM 7 FOR 3);
    FOR place IN 0 .. 12 LOOP
      CONTINUE WHEN get_byte(bytes, place) >= unfair;
      drawn := drawn || characters[get_byte(bytes, place) % count + 1];
      size := size - 1;
      EXIT WHEN size = 0;
    END LOOP;
  END LOOP;
  RETURN drawn;
END $$;

-- The planner puts the body in its place, and so checks constant arguments only once.
CREATE OR REPLACE FUNCTION @extschema@.idgen_nanoid(size integer DEFAULT 21, alphabet text DEFAULT NULL) RETURNS text
  LANGUAGE sql PARALLEL SAFE
  RETURN idgen_catalog.random_text(idgen_catalog.in_range('size', size, 1, 1024, '22023'), idgen_catalog.characters_of(
    coalesce(alphabet, 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-')));

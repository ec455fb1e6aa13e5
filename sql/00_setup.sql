-- Helpers for the other files. All share one database, so none relies on a session number.
CREATE EXTENSION amcheck;

-- The value of an expression, or its whole error with the SQLSTATE.
CREATE FUNCTION outcome(expression text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result text;
  detail text;
  hint text;
BEGIN
  EXECUTE format('SELECT (%s)::text', expression) INTO result;
  RETURN coalesce(result, 'NULL');
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
  RETURN concat_ws(E'\n    ', SQLSTATE || ' ' || SQLERRM, nullif(detail, ''), nullif(hint, ''));
END $$;

-- The same for a list, one expression a line.
CREATE FUNCTION outcomes(expressions text) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT btrim(line) || ' => ' || outcome(line)
  FROM string_to_table(expressions, E'\n') line WHERE btrim(line) <> ''
$$;

-- The text of a plan differs between server versions, so tests only look for a part of it.
CREATE FUNCTION plan_has(query text, part text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  line text;
BEGIN
  FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
    IF strpos(line, part) > 0 THEN RETURN true; END IF;
  END LOOP;
  RETURN false;
END $$;

-- Seeded random numbers below a bound, the same on every server version.
CREATE FUNCTION seeded(seed text, bound bigint) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN (('x' || left(md5(seed), 16))::bit(64)::bigint & 9223372036854775807) % bound;

-- Fields of every length, so that many ids tie on the session, on the counter, or on all three.
CREATE TABLE sample AS
SELECT n, id, id::text COLLATE "C" AS printed
FROM generate_series(1, 20000) n,
     idgen_make(seeded('session' || n, (36 ^ (n % 7))::bigint),
                seeded('counter' || n, (36 ^ (n / 7 % 7))::bigint),
                idgen_class_name(seeded('class' || n, (36 ^ (n / 49 % 4))::bigint)::int)) id;
ANALYZE sample;
SELECT count(*), count(DISTINCT printed) FROM sample;

-- The error that a query would meet before it is planned, if any. No function in it runs.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_parse(query text, path text, OUT code text, OUT message text)
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statements constant text := format('PREPARE idgen_adopt_probe AS %s; DEALLOCATE idgen_adopt_probe', query);
BEGIN
  PERFORM set_config('search_path', path, true);
  EXECUTE statements;
  -- Gives the locks and the path back.
  RAISE SQLSTATE 'IDGEN';
EXCEPTION
  WHEN SQLSTATE 'IDGEN' THEN
  WHEN lock_not_available OR deadlock_detected OR insufficient_resources THEN
    RAISE;
  WHEN OTHERS THEN
    code := SQLSTATE;
    message := SQLERRM;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_parse(text, text) IS 'parses a query without running it';

-- A stand-in has no primary key to group by and no row type, so other errors prove nothing.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_is_type_error(code text, message text) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN coalesce(code IN ('42883', '42725', '42804', '42846') AND message !~ '[[:<:]]record[[:>:]]', false);
COMMENT ON FUNCTION idgen_catalog.adopt_is_type_error(text, text) IS 'whether the parser failed on a type';

-- Without its comments, and with NULL for each string. What is left has no means to hide a semicolon,
-- and no constant whose type's input could run somebody's code.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_bare_code(source text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    SELECT regexp_replace(string_agg(CASE
             WHEN token ~ '^(--|/\*.|\s)' THEN ' '
             WHEN token ~ '^[eE]?''.' THEN 'null'
             WHEN token ~ '^"[\w ]+"$' THEN token
             WHEN token ~ '^(\w+|[^''"$\\])$' THEN lower(token COLLATE "C")
             ELSE '{}' END, '' ORDER BY place), ' +', ' ', 'g')
      FROM regexp_matches(
             source, $re$(--[^\n\r]*|/\*(?:[^*]|\*+[^*/])*\*+/|[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|"[^"]*"|\w+|\s+|.)$re$, 'g')
           WITH ORDINALITY t (m, place), LATERAL (SELECT m[1]) first (token));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_bare_code(text) IS 'code in a form that patterns can be matched against';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_words(source text) RETURNS SETOF text
  LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
  SELECT regexp_split_to_table(lower(source), '[^[:alnum:]_]+') UNION SELECT string_to_table(lower(source), '"');
END;
COMMENT ON FUNCTION idgen_catalog.adopt_words(text) IS 'all that could be a name in this code, in lower case';

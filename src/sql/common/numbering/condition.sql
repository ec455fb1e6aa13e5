-- Conditions and other expressions on a row, as SQL for a trigger.

-- Of SQL that the server has written. A name with its qualifier is one token.
CREATE OR REPLACE FUNCTION idgen_catalog.tokens_in(sql text) RETURNS TABLE (token text, place bigint)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
  SELECT hit[1], place FROM regexp_matches(sql COLLATE "C",
    $r$(?:'[^']*')+|(?:(?:"[^"]*")+|[A-Za-z0-9_]+)(?:[.](?:(?:"[^"]*")+|[A-Za-z0-9_]+|[*]))?|.$r$, 'g')
    WITH ORDINALITY tokens (hit, place);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.with_tokens(sql text, replacements jsonb) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT string_agg(coalesce(replacements ->> token, token), '' ORDER BY place)
            FROM idgen_catalog.tokens_in(sql));

CREATE OR REPLACE FUNCTION idgen_catalog.on_old_row(sql text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT string_agg(regexp_replace(token, '^new[.]', 'old.'), '' ORDER BY place)
            FROM idgen_catalog.tokens_in(sql));

-- Written so that its constants and names read back the same in any session.
CREATE OR REPLACE FUNCTION idgen_catalog.when_of(trigger oid) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET DateStyle = ISO SET IntervalStyle = postgres
  SET extra_float_digits = 3 SET quote_all_identifiers = off SET standard_conforming_strings = on
  RETURN (WITH definition AS (SELECT * FROM idgen_catalog.tokens_in(pg_get_triggerdef(trigger)))
          SELECT string_agg(CASE WHEN starts_with(token, '''') AND strpos(token, E'\\') > 0
                              THEN 'E' || replace(token, E'\\', E'\\\\') ELSE token END, '' ORDER BY place) FROM definition
           WHERE place BETWEEN (SELECT min(place) + 3 FROM definition WHERE token = 'WHEN')
                           AND (SELECT max(place) - 3 FROM definition WHERE token = 'EXECUTE'));

CREATE OR REPLACE FUNCTION idgen_catalog.operators_in_rule(tbl regclass) RETURNS text[]
  LANGUAGE sql
  RETURN ARRAY(SELECT hit[1] FROM pg_rewrite, regexp_matches(ev_qual::text, ':opnos? ([(]o [0-9 ]+|[0-9]+)', 'g') hit
                WHERE (ev_class, rulename) = (tbl, '~idgen'));

-- Text that parses both within CASE and within parentheses is one expression, and a cursor takes only
-- one statement.
CREATE OR REPLACE FUNCTION idgen_catalog.run_with_expression(
    statement text, source text, condition text, callers_path text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  trial constant text := format(E'SELECT FROM %s WHERE CASE WHEN true THEN %s\nEND IS NULL', source, condition);
  unread refcursor;
BEGIN
  PERFORM set_config('search_path', callers_path, true);
  OPEN unread FOR EXECUTE trial;
  CLOSE unread;
  EXECUTE statement;
EXCEPTION WHEN invalid_cursor_definition THEN
  RAISE syntax_error USING
    MESSAGE = format('condition "%s" is not one expression', idgen_catalog.quotable(condition));
END $$;

-- The server writes the condition out, as that of a rule which is never kept.
CREATE OR REPLACE FUNCTION idgen_catalog.written_on_new(tbl regclass, condition text, callers_path text)
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET extra_float_digits = 3
  SET quote_all_identifiers = off AS $$
DECLARE
  name constant text := tbl;
  rule constant text := E'CREATE OR REPLACE RULE "~idgen" AS ON INSERT TO %s WHERE (%s\n) DO NOTHING';
  written text;
  operators text[];
BEGIN
  PERFORM idgen_catalog.run_with_expression(format(rule, name, condition), name || ' new', condition, callers_path);
  SET LOCAL DateStyle = ISO;
  SET LOCAL IntervalStyle = postgres;
  SET LOCAL standard_conforming_strings = on;
  SELECT pg_get_ruledef(oid) INTO written FROM pg_rewrite WHERE (ev_class, rulename) = (tbl, '~idgen');
  written := substring(substr(written, strpos(written, name) + length(name))
                       FROM 'WHERE[[:space:]]+(.*) DO NOTHING;$');

  -- Some forms have no place for an operator's schema. Read again, as by a restore, they fail or get
  -- another operator, such as text's for citext's.
  operators := idgen_catalog.operators_in_rule(tbl);
  BEGIN
    EXECUTE format(rule, name, written);
  EXCEPTION WHEN undefined_function OR ambiguous_function THEN
    operators := NULL;
  END;
  IF operators IS DISTINCT FROM idgen_catalog.operators_in_rule(tbl) THEN
    RAISE feature_not_supported USING
      MESSAGE = format('condition "%s" would not keep its operators in a trigger', idgen_catalog.quotable(condition)),
      HINT = 'Compare with =, <> or IN, in place of IS DISTINCT FROM, NULLIF, CASE x WHEN or a comparison of rows.';
  END IF;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN written;
END $$;

-- A condition may name its table, which only a CHECK takes. That is never kept either.
CREATE OR REPLACE FUNCTION idgen_catalog.without_table_name(tbl regclass, condition text, callers_path text)
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET extra_float_digits = 3
  SET quote_all_identifiers = off AS $$
DECLARE
  written text;
BEGIN
  PERFORM idgen_catalog.run_with_expression(
    format(E'ALTER TABLE %s ADD CONSTRAINT "~idgen" CHECK (%s\n) NOT VALID', tbl, condition),
    tbl::text, condition, callers_path);
  PERFORM set_config('search_path', callers_path, true);
  SELECT idgen_catalog.with_tokens(pg_catalog.pg_get_expr(conbin, conrelid), pg_catalog.jsonb_build_object(
           pg_catalog.format('%I.*', (idgen_catalog.table_named(tbl)).relname), 'new.*'))
    INTO written FROM pg_catalog.pg_constraint
   WHERE conrelid OPERATOR(pg_catalog.=) tbl::pg_catalog.oid AND conname OPERATOR(pg_catalog.=) '~idgen';
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN written;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.condition_on_new(tbl regclass, condition text, callers_path text)
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.written_on_new(tbl, condition, callers_path);
EXCEPTION WHEN undefined_table OR undefined_column THEN
  RETURN idgen_catalog.written_on_new(
    tbl, idgen_catalog.without_table_name(tbl, condition, callers_path), callers_path);
END $$;

-- A BEFORE trigger cannot see generated columns, so it gets their expressions in their place.
CREATE OR REPLACE FUNCTION idgen_catalog.before_generating(tbl regclass, sql text) RETURNS text
  LANGUAGE sql SET search_path = pg_catalog, pg_temp SET DateStyle = ISO SET IntervalStyle = postgres
  SET extra_float_digits = 3 SET quote_all_identifiers = off
  RETURN idgen_catalog.with_tokens(sql, (
    SELECT jsonb_object_agg(format('new.%I', attname), format('(%s::%s%s)',
             substring(idgen_catalog.written_on_new(
               tbl, format('num_nulls(%s) = 0', pg_get_expr(adbin, adrelid)), 'pg_catalog, pg_temp')
               FROM '^[(]num_nulls([(].*[)]) = 0[)]$'),
             format_type(atttypid, atttypmod), ' COLLATE ' || nullif(attcollation, 0)::regcollation))
      FROM pg_attribute JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
     WHERE attrelid = tbl AND attgenerated <> ''
       AND format('new.%I', attname) IN (SELECT token FROM idgen_catalog.tokens_in(sql))));

-- The only_when of idgen_number_rows, as SQL for a trigger.

CREATE OR REPLACE FUNCTION idgen_catalog.operators_in_rule(tbl regclass) RETURNS text[]
  LANGUAGE sql
  RETURN ARRAY(SELECT hit[1] FROM pg_rewrite, regexp_matches(ev_qual::text, ':opnos? ([(]o [0-9 ]+|[0-9]+)', 'g') hit
                WHERE (ev_class, rulename) = (tbl, '~idgen'));

-- The server writes the condition out on NEW, as that of a rule which is never kept. Text that parses
-- both within CASE and within parentheses is one expression, and a cursor takes only one statement.
CREATE OR REPLACE FUNCTION idgen_catalog.condition_on_new(tbl regclass, condition text, callers_path text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET extra_float_digits = 3 AS $$
DECLARE
  name constant text := tbl;
  trial constant text := format(E'SELECT FROM %s new WHERE CASE WHEN %s\nTHEN true END', name, condition);
  rule constant text := E'CREATE OR REPLACE RULE "~idgen" AS ON INSERT TO %s WHERE (%s\n) DO NOTHING';
  unread refcursor;
  as_given constant text := format(rule, name, condition);
  written text;
  operators text[];
BEGIN
  PERFORM set_config('search_path', callers_path, true);
  OPEN unread FOR EXECUTE trial;
  EXECUTE as_given;
  SET LOCAL search_path = pg_catalog, pg_temp;
  SET LOCAL DateStyle = ISO;
  SELECT pg_get_ruledef(oid) INTO written FROM pg_rewrite WHERE (ev_class, rulename) = (tbl, '~idgen');
  written := substring(substr(written, strpos(written, name) + length(name))
                       FROM 'WHERE[[:space:]](.*) DO NOTHING;$');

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
EXCEPTION
  WHEN SQLSTATE 'IDGEN' THEN
    RETURN written;
  WHEN invalid_cursor_definition THEN
    RAISE syntax_error USING
      MESSAGE = format('condition "%s" is not one expression', idgen_catalog.quotable(condition));
END $$;

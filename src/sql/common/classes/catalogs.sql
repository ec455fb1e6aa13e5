-- What the server's catalogs say of types, defaults and sequences.

CREATE OR REPLACE FUNCTION idgen_catalog.id_type() RETURNS regtype
  LANGUAGE sql STABLE PARALLEL SAFE RETURN '@extschema@.idgen'::regtype;

-- A type, and each domain that it is built on.
CREATE OR REPLACE FUNCTION idgen_catalog.type_chain(type oid) RETURNS SETOF oid
  LANGUAGE sql STABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
  WITH RECURSIVE chain (oid) AS (
    SELECT type UNION SELECT typbasetype FROM chain, LATERAL (
      SELECT typbasetype FROM pg_type t WHERE t.oid = chain.oid AND typtype = 'd' OFFSET 0) domain)
  TABLE chain;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.default_of(tbl oid, col smallint) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE SET standard_conforming_strings = on SET quote_all_identifiers = off
  RETURN coalesce(
    -- Naming the table would lock it, and only a generated column needs that.
    (SELECT pg_get_expr(adbin, CASE attgenerated WHEN '' THEN 0 ELSE adrelid END)
       FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE (adrelid, adnum) = (tbl, col)),
    (SELECT pg_get_expr(typdefaultbin, 0) FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      WHERE (attrelid, attnum) = (tbl, col)));

-- What follows the opening parenthesis, if the expression is a call of that function of idgen's.
CREATE OR REPLACE FUNCTION idgen_catalog.arguments_in(expression text, function text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN (SELECT substr(call, length(head) + 1)
            FROM ltrim(expression, '(') call, format('%s.%s(', idgen_catalog.home(), function) head
           WHERE starts_with(call, head));

-- The increasing generator whose values a default gives as they are, and the constant that names its layout or prefix.
-- The server prints an operator in parentheses, so what begins with a call is nothing but that call.
CREATE OR REPLACE FUNCTION idgen_catalog.increasing_call(expression text, OUT generator text, OUT argument text)
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $body$
DECLARE
  call text COLLATE "C" := expression;
  stem constant text COLLATE "C" := idgen_catalog.id_type() || '_';
  parts text[];
  cut_at integer;
BEGIN
  WHILE starts_with(call, '(') LOOP
    parts := regexp_match(call, $r$^[(](.*)(?:[)]::((?:[\w .]|"[^"]*")+)(?:[(]([^()]*)[)])?| COLLATE (?:[\w.]|"[^"]*")+[)])$$r$);
    call := CASE WHEN parts[2] IN ('real', 'double precision') THEN NULL ELSE parts[1] END;
    cut_at := least(cut_at, CASE WHEN parts[2] IN ('character', 'character varying') THEN parts[3] END::integer);
  END LOOP;
  IF starts_with(call, 'nextval(''') THEN
    generator := 'nextval';
  ELSIF starts_with(call, stem) THEN
    call := replace(substr(call, length(stem) + 1), 'url(id => ', 'url(');
    IF starts_with(call, 'next(') OR starts_with(call, 'url(' || stem || 'next(')
       OR call ~ $r$^(?:incr|snowflake|uuid7|typeid|ulid)[(](?:\w+ => )?[')]$r$ THEN
      generator := 'idgen_' || split_part(call, '(', 1);
    END IF;
  END IF;
  argument := CASE WHEN generator IN ('idgen_snowflake', 'idgen_typeid') THEN split_part(call, '''', 2) ELSE '' END;
  IF cut_at IS NOT NULL THEN
    generator := CASE WHEN cut_at >= CASE generator WHEN 'idgen_uuid7' THEN 36 WHEN 'idgen_ulid' THEN 26
                                       WHEN 'idgen_typeid' THEN 26 + length(argument) + (argument <> '')::integer ELSE 15 END THEN generator END;
  END IF;
END $body$;

-- A serial needs these, whatever its cache.
CREATE OR REPLACE FUNCTION idgen_catalog.has_default_options(options pg_sequence) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN (options.seqstart, options.seqincrement, options.seqmin, options.seqmax) = (1, 1, 1, 9223372036854775807);

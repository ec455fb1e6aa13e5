-- What the server's catalogs say of types and defaults.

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

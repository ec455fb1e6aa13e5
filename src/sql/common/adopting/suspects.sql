-- Columns that are named like a reference to the key, have no foreign key, and could not hold a new key.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_loose_references(plan idgen_catalog.adopt_plan) RETURNS TABLE (tbl regclass, col name)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  table_name constant text := (SELECT relname FROM pg_class WHERE oid = plan.tbl);
  key constant text := idgen_catalog.adopt_letters(plan.col);
  noun constant text := idgen_catalog.adopt_noun_pattern(table_name);
  pattern constant text := concat_ws('|',
    format('%s(%s|ids?)$|^%1$s$', noun, key),
    -- Frameworks put a prefix on the table's name, as in auth_user and user_id.
    format('^%s%s$', idgen_catalog.adopt_noun_pattern(regexp_replace(table_name, '^[^_]+_(?=.)', '')), key),
    CASE WHEN key ~ ('^' || noun) THEN key || '$' END);
BEGIN
  RETURN QUERY
  SELECT attrelid::regclass, attname
    FROM pg_class c JOIN pg_attribute a ON attrelid = c.oid JOIN pg_type t ON t.oid = atttypid
   WHERE relkind IN ('r', 'p', 'f') AND relpersistence <> 't' AND c.oid >= 16384
     AND relnamespace NOT IN ('idgen_catalog'::regnamespace, 'pg_catalog'::regnamespace)
     AND attnum > 0 AND attinhcount = 0 AND plan.kind <> 'counter'
     AND coalesce(nullif(typbasetype, 0), t.oid) = ANY (
           '{smallint,integer,smallint[],integer[]}'::text[]::regtype[]
           || CASE plan.kind WHEN 'high-low' THEN '{bigint,bigint[],numeric}'::regtype[] END)
     AND (idgen_catalog.adopt_letters(attname) ~ pattern
          -- The references to any table that Rails and Django make.
          OR attname ~ '_id$' AND EXISTS (
               SELECT FROM pg_attribute beside WHERE beside.attrelid = c.oid AND beside.attname =
                 CASE a.attname WHEN 'object_id' THEN 'content_type_id' ELSE left(a.attname, -2) || 'type' END::name))
     AND (attrelid, attnum) NOT IN (SELECT k.tbl::oid, k.num FROM unnest(plan.columns) k)
     AND NOT EXISTS (SELECT FROM pg_constraint WHERE (conrelid, contype) = (attrelid, 'f') AND attnum = ANY (conkey));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_loose_references(idgen_catalog.adopt_plan) IS
  'the columns that seem to hold the key without a foreign key';

-- A snowflake fills most of a bigint. A rule may store it anywhere, and the others may multiply or narrow it.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_overflows(plan idgen_catalog.adopt_plan) RETURNS SETOF text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT DISTINCT CASE r.ev_type WHEN '1' THEN pg_describe_object('pg_class'::regclass, ev_class, 0) ELSE pg_describe_object(classid, objid, 0) END
    FROM unnest(plan.columns) c JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, c.tbl, c.num)
    LEFT JOIN pg_rewrite r ON (classid, objid) = (r.tableoid, r.oid),
         regexp_replace(quote_ident(c.name), '\W', '\\\&', 'g') spelled
   WHERE plan.kind = 'snowflake' AND NOT c.is_inherited AND (r.ev_type <> '1' OR CASE classid
           WHEN 'pg_rewrite'::regclass THEN pg_get_ruledef(objid) WHEN 'pg_class'::regclass THEN pg_get_indexdef(objid)
           WHEN 'pg_constraint'::regclass THEN pg_get_constraintdef(objid)
         END COLLATE "default" ~ format('[ (.]%s(\)::(smallint|integer)| \* | << )| \* (\S+\.)?%1$s\)', spelled));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_overflows(idgen_catalog.adopt_plan) IS 'the objects for which a snowflake may be too large';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_suspicions(plan idgen_catalog.adopt_plan) RETURNS TABLE (problem text, hint text)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH routine AS (
    SELECT r.*, pg_describe_object(p.tableoid, p.oid, 0) AS title, proowner
      FROM idgen_catalog.adopt_routines(plan) r JOIN pg_proc p ON p.oid = r.routine
  ), suspicion (rank, what, advice) AS (
    SELECT 1, format('column %s.%I may hold this key, but has no foreign key and keeps its type', tbl, col),
           'If it does, give it a foreign key first, which may be NOT VALID, or change its type yourself.'
      FROM idgen_catalog.adopt_loose_references(plan)
    UNION
    SELECT 2, format('column %s.%I draws from sequence %s too, and keeps its %s', tbl, col, plan.seq,
                     CASE plan.kind WHEN 'bigint' THEN 'type' ELSE 'nextval, which slows idgen_incr down' END), 'Adopt it too.'
      FROM idgen_catalog.adopt_sharers(plan) WHERE CASE plan.kind WHEN 'bigint' THEN is_narrow WHEN 'counter' THEN calls_nextval END
    UNION
    SELECT 3, format('%s calls %s, which will not give the new key', title, call),
           'If it needs that key, make it take it from RETURNING, or in a trigger from NEW.'
      FROM idgen_catalog.adopt_last_value_readers(plan)
    UNION
    SELECT 4, format('%s may use a column that %s', title, CASE plan.kind WHEN 'snowflake' THEN 'gets snowflakes' ELSE 'becomes ' || plan.new_type END),
           'See that its variables, its result and what it passes the column to take the new keys.'
      FROM routine WHERE reads_column
    UNION
    SELECT 4, format('%s may overflow with a snowflake', title), 'See that it takes values up to 2^63.'
      FROM idgen_catalog.adopt_overflows(plan) title
    UNION
    SELECT 5, format('%s may fail in connections that have already run it', title),
           format('Adopt the table as a member of role %s, or reconnect afterwards.', proowner::regrole)
      FROM routine WHERE keeps_types AND NOT pg_has_role(proowner, 'USAGE')
    UNION
    SELECT 6, format('publication %I sends a column that becomes %s', pubname, plan.new_type), 'Change the type on its subscribers too.'
      FROM pg_publication_tables
     WHERE format('%I.%I', schemaname, tablename) COLLATE "C" IN (SELECT tbl::text FROM unnest(plan.columns) WHERE changes_type)
  )
  SELECT what COLLATE "default", advice FROM suspicion ORDER BY rank, what COLLATE "C";
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_suspicions(idgen_catalog.adopt_plan) IS
  'what an adoption may break, although that cannot be proved';

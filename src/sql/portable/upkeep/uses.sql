-- Which columns hold whose values. Nothing here reads a user's table.

-- The columns of type idgen, and those whose default calls idgen_next. What a partition inherits is left to its parent.
CREATE OR REPLACE FUNCTION idgen_catalog.id_columns()
  RETURNS TABLE (tbl regclass, num smallint, col name, expression text, is_id boolean)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off SET jit = off
BEGIN ATOMIC
  WITH RECURSIVE id_type (oid) AS (
    SELECT idgen_catalog.id_type()::oid UNION SELECT t.oid FROM pg_type t JOIN id_type ON typbasetype = id_type.oid
  ), drawing AS (
    SELECT classid, objid FROM pg_depend
     WHERE (refclassid, refobjid) = ('pg_proc'::regclass, idgen_catalog.next_function())
  )
  SELECT attrelid::regclass, attnum, attname, expression, atttypid IN (TABLE id_type)
    FROM pg_attribute a JOIN pg_class c ON c.oid = attrelid,
         -- To print a generated column's expression would lock its table.
         LATERAL (SELECT CASE attgenerated WHEN '' THEN idgen_catalog.default_of(attrelid, attnum) END) given (expression)
   WHERE (attrelid, attnum) IN (
           SELECT attrelid, attnum FROM pg_attribute
            WHERE atttypid IN (TABLE id_type UNION SELECT objid FROM drawing WHERE classid = 'pg_type'::regclass)
           UNION SELECT adrelid, adnum FROM pg_attrdef d JOIN drawing ON (classid, objid) = (d.tableoid, d.oid))
     AND relkind IN ('r', 'p', 'f') AND relpersistence <> 't' AND (attinhcount = 0 OR NOT EXISTS (
           SELECT FROM pg_inherits JOIN pg_attribute parent ON (parent.attrelid, parent.attname) = (inhparent, a.attname)
            WHERE inhrelid = a.attrelid AND (expression IS NULL OR expression = idgen_catalog.default_of(inhparent, parent.attnum))));
END;

CREATE OR REPLACE FUNCTION idgen_catalog.mask_in(expression text) RETURNS jsonb
  LANGUAGE sql IMMUTABLE
  RETURN CASE WHEN expression LIKE '%idgen_mask%' THEN coalesce(
    '{"function": "idgen_mask"}' || idgen_catalog.call_in(expression, 'idgen_mask', '{id,key}'),
    '{"function": "idgen_mask_bigint", "tweak": ""}' || idgen_catalog.call_in(expression, 'idgen_mask_bigint', '{id,key,digits,tweak}'),
    '{"function": "idgen_mask_code", "length": "13", "prefix": ""}'
      || idgen_catalog.call_in(expression, 'idgen_mask_code', '{id,key,length,prefix}')) - 'id' END;

-- Whether it is the only mask, and has constant arguments. call_in gives a null for NULL too.
CREATE OR REPLACE FUNCTION idgen_catalog.is_known(mask jsonb, expression text) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN idgen_catalog.bare_of(expression) NOT LIKE '%idgen_mask%idgen_mask%' AND mask - ARRAY[
           CASE WHEN idgen_catalog.bare_of(expression) ~ '(digits _|,) NULL::integer[,)]' THEN 'digits' ELSE '' END] <@ jsonb_strip_nulls(mask);

-- Names the generator, and says whether the column holds its values as they are, or under a known mask.
CREATE OR REPLACE FUNCTION idgen_catalog.traced(use idgen_catalog.use, function text, expression text) RETURNS idgen_catalog.use
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  type constant regtype := idgen_catalog.type_of(use.tbl, use.col);
  is_plain constant boolean := use.is_traceable;
BEGIN
  use.is_traceable := false;
  use.is_owned := function = 'nextval';
  use.kind := CASE function WHEN 'nextval' THEN 'counter' WHEN 'idgen_incr' THEN 'counter' WHEN 'idgen_next' THEN 'high-low'
                            ELSE substr(function, 7) END;
  use.call := CASE use.kind
    -- Of high-low columns, only a text key has one.
    WHEN 'high-low' THEN CASE WHEN type <> 'bpchar'::regtype AND idgen_catalog.spelled_call(expression) IS NOT NULL THEN '{}' END::jsonb
    ELSE idgen_catalog.generator_call(expression, function) END;
  use.mask := idgen_catalog.mask_in(expression);
  use.generator := CASE use.kind WHEN 'high-low' THEN function WHEN 'gapless' THEN use.call ->> 'series'
    WHEN 'snowflake' THEN idgen_catalog.name_of(idgen_catalog.read_layout(use.call ->> 'layout')) ELSE use.seq::text END;
  IF use.kind IN ('serial', 'gapless') THEN
    PERFORM idgen_catalog.read_format(use.call ->> 'format');
  END IF;
  use.is_traceable := is_plain AND use.generator IS NOT NULL
    AND (idgen_catalog.is_text(type) OR idgen_catalog.is_integer(type) AND use.kind <> 'high-low')
    AND (use.mask IS NULL OR use.kind NOT IN ('serial', 'gapless') AND idgen_catalog.is_known(use.mask, expression));
  BEGIN
    PERFORM idgen_catalog.clock_in(use.call ->> 'zone', now()) WHERE use.call ->> 'zone' IS NOT NULL;
  EXCEPTION WHEN invalid_parameter_value THEN
    use.call := use.call - 'zone';
  END;
  RETURN use;
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
  RETURN use;
END $$;

-- Of those tables, or of all. `waits` is whether to wait for numbered ones that are locked, or to leave them out.
CREATE OR REPLACE FUNCTION idgen_catalog.uses(waits boolean, tables oid[] DEFAULT NULL) RETURNS SETOF idgen_catalog.use
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT use.* FROM (
    SELECT tbl, num, col, generator, expression, seq, is_plain FROM idgen_catalog.filled_columns()
     WHERE generator <> 'nextval' OR (tbl::oid, num) IN (SELECT o.tbl, o.num FROM idgen_catalog.owned_counters() o)
    UNION ALL
    SELECT tbl, num, col, 'idgen_next', expression, NULL,
           is_id AND expression NOT LIKE '%idgen_mask(%' IS NOT FALSE
             OR idgen_catalog.only_calls(idgen_catalog.bare_of(expression), 'idgen_next|idgen_mask|idgen_url|idgen_try')
      FROM idgen_catalog.id_columns()
     -- A foreign table with no default only looks at another database's ids.
     WHERE expression LIKE '%idgen_next(%' OR is_id AND expression LIKE '%idgen_mask(%' IS NOT TRUE
       AND (SELECT relkind <> 'f' FROM pg_class WHERE oid = tbl)
       AND (tbl::oid, num) NOT IN (SELECT * FROM idgen_catalog.masked_copies())) found,
    idgen_catalog.traced(ROW(tbl, col, NULL, NULL, seq, NULL, NULL, NULL, is_plain, NULL), generator, expression) use
   WHERE (tables IS NULL OR found.tbl = ANY (tables)) AND (SELECT relpersistence = 'p' OR NOT pg_is_in_recovery() FROM pg_class WHERE oid = found.tbl);

  RETURN QUERY
  SELECT setup.tbl, col, 'gapless', s.series, NULL::regclass, jsonb_build_object('format', format), NULL::jsonb, setup, true, false
    FROM (SELECT * FROM idgen_catalog.numbering_state
           WHERE (tables IS NULL OR tbl = ANY (tables)) AND (waits OR tbl NOT IN (SELECT idgen_catalog.locked_tables())) OFFSET 0) s,
         idgen_catalog.setup_of(s.tbl, s.series) setup
   WHERE NOT is_inherited AND format IS NOT NULL AND (idgen_catalog.table_named(s.tbl)).relpersistence <> 't'
     AND NOT EXISTS (SELECT FROM pg_inherits JOIN idgen_catalog.numbering_part p ON p.tbl = inhparent
                      WHERE inhrelid = s.tbl AND p.series = s.series AND is_record);
END $$;

-- Of one table: its own, those of its partitions, and what it inherits.
CREATE OR REPLACE FUNCTION idgen_catalog.uses_in(named regclass) RETURNS SETOF idgen_catalog.use
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE above (oid, distance) AS (
    SELECT named::oid, 0 UNION SELECT inhparent, distance + 1 FROM above JOIN pg_inherits ON inhrelid = above.oid
  ), found AS MATERIALIZED (
    SELECT * FROM idgen_catalog.uses(true, ARRAY(SELECT oid FROM above UNION SELECT f.tbl::oid FROM idgen_catalog.family_of(named) f))
  )
  (SELECT DISTINCT ON (col) named, col, kind, generator, seq, call, mask,
          CASE WHEN (setup).tbl IS NOT NULL THEN idgen_catalog.setup_of(named, generator) END, is_traceable, is_owned
     FROM found JOIN above ON above.oid = tbl ORDER BY col, distance)
  UNION ALL
  SELECT * FROM found WHERE tbl <> named AND tbl IN (SELECT f.tbl FROM idgen_catalog.family_of(named) f);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.title_of(kind text, generator text) RETURNS text
  LANGUAGE sql STABLE RETURN format('%s generator "%s"', kind, generator);

CREATE OR REPLACE FUNCTION idgen_catalog.column_of(use idgen_catalog.use) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp RETURN format('%s.%I', use.tbl, use.col);

CREATE OR REPLACE FUNCTION idgen_catalog.rank_of(kind text) RETURNS integer
  LANGUAGE sql IMMUTABLE RETURN array_position('{high-low,snowflake,counter,serial,gapless}', kind);

-- Which columns a sequence or a generator fills. Nothing here locks a user's table or runs its code.

-- The arguments of an expression's first call of a function, under the names given. One that is no
-- constant is null, and one that is left out is absent.
CREATE OR REPLACE FUNCTION idgen_catalog.call_in(expression text, function text, names text[]) RETURNS jsonb
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  arguments jsonb;
  argument text COLLATE "C" := '';
  depth integer := 0;
  place integer := 1;
  token text COLLATE "C";
  hit text[];
BEGIN
  FOR token IN SELECT piece[1] FROM regexp_matches(expression COLLATE "C", $r$'[^']*'|"[^"]*"|\w+[(]?|.$r$, 'g') piece LOOP
    IF arguments IS NULL THEN
      arguments := CASE WHEN token = function || '(' THEN '{}' END;
    ELSIF depth = 0 AND token IN (',', ')') THEN
      hit := regexp_match(argument, $r$^ ?(?:"?(\w+)"? => )?(?:(?:\(?'((?:[^']|'')*)'::[\w ]+(?:\)::text)?|([0-9]+))$)?$r$);
      IF argument <> '' THEN
        arguments := arguments || jsonb_build_object(coalesce(hit[1], names[place], ''),
                                                     coalesce(replace(hit[2], '''''', ''''), hit[3]));
      END IF;
      EXIT WHEN token = ')';
      argument := '';
      place := place + 1;
    ELSE
      argument := argument || token;
      depth := depth + (token LIKE '%(')::integer - (token = ')')::integer;
    END IF;
  END LOOP;
  RETURN arguments;
END $$;

-- The same for one of these generators, with the defaults of the arguments that are left out.
CREATE OR REPLACE FUNCTION idgen_catalog.generator_call(expression text, generator text) RETURNS jsonb
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE generator
    WHEN 'idgen_snowflake' THEN '{"layout": "twitter"}' || idgen_catalog.call_in(expression, generator, '{layout}')
    WHEN 'idgen_serial' THEN '{"zone": "UTC"}' || idgen_catalog.call_in(expression, generator, '{seq,format,zone}')
    WHEN 'idgen_gapless' THEN '{"format": "{0}", "zone": "UTC"}' || idgen_catalog.call_in(expression, generator, '{series,format,zone}') END;

-- An expression without its literals, quoted names and type modifiers.
CREATE OR REPLACE FUNCTION idgen_catalog.bare_of(expression text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN regexp_replace(expression COLLATE "C", $r$'[^']*'|"[^"]*"|::[a-z ]+[(][0-9,]+[)]|=>$r$, '_', 'g');

-- Whether a bare expression has no operator, and calls only the functions that the pattern names.
CREATE OR REPLACE FUNCTION idgen_catalog.only_calls(bare text, functions text) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN regexp_replace(bare COLLATE "C", $r$\m($r$ || functions || ')[(]', '', 'g') !~ $r$[-+*/%|&^<>#~]|\w[(]|\mCASE\M$r$;

-- `generator` is the function that the default calls, or nextval for an identity and for a column that
-- owns a sequence and has no default. `is_plain`: the column holds what that gives, cast or masked at most.
-- A column that only inherits all this is left to its parent.
CREATE OR REPLACE FUNCTION idgen_catalog.filled_columns()
  RETURNS TABLE (tbl regclass, num smallint, col name, generator text, expression text, seq regclass, is_plain boolean)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
  SET standard_conforming_strings = on SET jit = off
BEGIN ATOMIC
  WITH source (tbl, num, catalog, id, tree) AS MATERIALIZED (
    SELECT adrelid, adnum, d.tableoid, d.oid, adbin
      FROM pg_attrdef d JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE attgenerated = ''
    UNION ALL
    SELECT attrelid, attnum, t.tableoid, t.oid, typdefaultbin FROM pg_type t JOIN pg_attribute ON atttypid = t.oid
     WHERE typdefaultbin IS NOT NULL AND NOT atthasdef AND NOT attisdropped
  ), owned (tbl, num, seq) AS (
    SELECT refobjid, refobjsubid::smallint, min(objid) FROM pg_depend JOIN pg_sequence ON seqrelid = objid
     WHERE (classid, refclassid) = ('pg_class'::regclass, 'pg_class'::regclass) AND deptype IN ('a', 'i')
     GROUP BY 1, 2
  ), shown AS MATERIALIZED (
    SELECT tbl, num, catalog, id, owned.seq, expression,
           idgen_catalog.bare_of(expression) COLLATE "C" AS bare
      FROM source FULL JOIN owned USING (tbl, num), pg_get_expr(tree, 0) expression
  )
  SELECT tbl::regclass, num, attname, generator, expression,
         coalesce((SELECT min(refobjid) FROM pg_depend JOIN pg_sequence ON seqrelid = refobjid
                    WHERE (classid, objid, refclassid) = (catalog, id, 'pg_class'::regclass)),
                  CASE generator WHEN 'nextval' THEN seq END)::regclass,
         bare IS NULL OR idgen_catalog.only_calls(bare, generator || '|idgen_mask_bigint|idgen_mask_code|now')
    FROM shown JOIN pg_class c ON c.oid = tbl JOIN pg_attribute ON (attrelid, attnum) = (tbl, num),
         LATERAL (SELECT CASE WHEN bare IS NULL THEN 'nextval'
                    ELSE substring(bare FROM $r$\m(nextval|idgen_(?:incr|serial|snowflake|gapless))[(]$r$) END) called (generator)
   WHERE generator IS NOT NULL AND relkind IN ('r', 'p', 'f') AND relpersistence <> 't'
     AND relnamespace <> 'idgen_catalog'::regnamespace
     AND (generator = 'nextval' OR EXISTS (
           SELECT FROM pg_depend WHERE (classid, objid, refclassid) = (catalog, id, 'pg_proc'::regclass) AND refobjid IN (
             '@extschema@.idgen_incr(regclass)'::regprocedure, '@extschema@.idgen_serial(regclass, text, text)'::regprocedure,
             '@extschema@.idgen_snowflake(text)'::regprocedure,
             '@extschema@.idgen_gapless(text, text, text, @date_type@)'::regprocedure)))
     AND (attinhcount = 0 OR NOT EXISTS (
           SELECT FROM pg_inherits JOIN pg_attribute parent ON (parent.attrelid, parent.attname) = (inhparent, pg_attribute.attname)
             LEFT JOIN pg_attrdef ON (adrelid, adnum) = (parent.attrelid, parent.attnum)
            WHERE inhrelid = tbl AND CASE WHEN catalog = 'pg_type'::regclass THEN true WHEN attgenerated <> '' THEN false
                                          ELSE pg_get_expr(adbin, 0) = expression END))
     AND (expression IS NOT NULL OR NOT EXISTS (
           SELECT FROM idgen_catalog.numbering_part p WHERE p.tbl = shown.tbl AND is_record AND tgattr[0] = num));
END;

-- Those that another transaction holds or awaits for DDL. With the default, reading them would wait.
CREATE OR REPLACE FUNCTION idgen_catalog.locked_tables(modes text[] DEFAULT '{AccessExclusiveLock}') RETURNS SETOF oid
  LANGUAGE sql
BEGIN ATOMIC
  SELECT relation FROM pg_locks
   WHERE mode = ANY (modes) AND locktype = 'relation' AND pid IS DISTINCT FROM pg_backend_pid()
     AND database = (SELECT oid FROM pg_database WHERE datname = current_database());
END;

CREATE OR REPLACE VIEW idgen_catalog.readable_numbering AS
  SELECT * FROM idgen_catalog.numbering_state WHERE tbl NOT IN (SELECT idgen_catalog.locked_tables()) OFFSET 0;

-- The columns that own a sequence from which others than idgen draw. One whose default is PostgreSQL's own
-- counts only with an index, since nobody asked for its table to be read in full.
CREATE OR REPLACE FUNCTION idgen_catalog.owned_counters() RETURNS TABLE (tbl oid, num smallint, seq oid)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off
BEGIN ATOMIC
  SELECT tbl::oid, num, seq::oid FROM idgen_catalog.filled_columns()
   WHERE generator = 'nextval' AND is_plain AND coalesce(expression !~ 'idgen_mask', true) AND (
     SELECT true FROM pg_depend JOIN pg_sequence ON seqrelid = objid JOIN pg_class c ON c.oid = objid
      WHERE (classid, objid, refclassid, refobjid, refobjsubid) = (c.tableoid, seq, c.tableoid, tbl, num)
        AND seqincrement > 0 AND NOT seqcycle AND relpersistence = 'p'
        AND (deptype = 'a' AND expression IS NULL OR EXISTS (SELECT FROM pg_index WHERE (indrelid, indkey[0]) = (tbl, num))));
END;

-- The columns that reference a masked high-low id, at any distance. Taken for plain ids, they would be
-- scattered over all sessions.
CREATE OR REPLACE FUNCTION idgen_catalog.masked_copies() RETURNS TABLE (tbl oid, num smallint)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off
BEGIN ATOMIC
  WITH RECURSIVE masking (catalog, id) AS (
    SELECT classid, objid FROM pg_depend
     WHERE (refclassid, refobjid) = ('pg_proc'::regclass, '@extschema@.idgen_mask(@extschema@.idgen, text)'::regprocedure)
  ), holder (tbl, num, is_copy) AS (
    SELECT adrelid, adnum, false FROM pg_attrdef d JOIN masking ON (catalog, id) = (d.tableoid, d.oid)
    UNION SELECT attrelid, attnum, false FROM pg_attribute JOIN masking ON (catalog, id) = ('pg_type'::regclass, atttypid)
    UNION SELECT conrelid, conkey[array_position(confkey, num)], true FROM holder JOIN pg_constraint ON confrelid = tbl AND num = ANY (confkey)
  )
  SELECT tbl, num FROM holder WHERE is_copy;
END;

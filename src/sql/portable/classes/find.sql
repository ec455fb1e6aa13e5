-- Which tables hold which class, read from the catalog's own text under a fixed search_path.

-- For a list of one value. pg_get_partition_constraintdef would run the functions in the parent's key.
CREATE OR REPLACE FUNCTION idgen_catalog.partition_rule(tbl oid) RETURNS text
  LANGUAGE sql STABLE PARALLEL RESTRICTED
  RETURN (SELECT '(' || pg_get_expr(partexprs, partrelid) || ' = '
                 || substring(pg_get_expr(relpartbound, 0) FROM '^FOR VALUES IN [(](.....)[)]$') || '::text)'
            FROM pg_class c JOIN pg_inherits ON inhrelid = c.oid JOIN pg_partitioned_table ON partrelid = inhparent WHERE c.oid = tbl);

-- The call of idgen_next, if the expression only spells its result for a URL.
CREATE OR REPLACE FUNCTION idgen_catalog.spelled_call(expression text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE WHEN expression LIKE '%idgen_url(%idgen_next(%' AND (idgen_catalog.increasing_call(expression)).generator = 'idgen_url'
           THEN regexp_replace(idgen_catalog.arguments_in(expression, 'idgen_url'), '^id => ', '') END;

-- A CHECK or a partition bound on an idgen is binding. A default only says what a table mostly holds.
CREATE OR REPLACE FUNCTION idgen_catalog.keyed_tables(left_out oid[])
  RETURNS TABLE (tbl regclass, col name, only_suffix text, usual_suffix text)
  LANGUAGE sql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
BEGIN ATOMIC
  SELECT a.attrelid, a.attname,
         (SELECT min(substring(replace(rule, format('(%I)', a.attname), '(VALUE)') FROM
                   '^[(]"right"[(][(]VALUE[)]::text, 3[)] = ''([#0-9a-z]{3})''::text(?: COLLATE "C")?[)]+$'))
            FROM (SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint
                   WHERE conrelid = a.attrelid AND convalidated
                  UNION ALL SELECT pg_get_expr(conbin, 0) FROM pg_constraint
                   WHERE conrelid = 0 AND contypid = ANY (types) AND convalidated
                  UNION ALL SELECT idgen_catalog.partition_rule(a.attrelid) WHERE c.relispartition) rules (rule) WHERE is_id),
         idgen_catalog.read_field(idgen_catalog.folded(substring(
           arguments FROM '^(?:class => )?'' *([^'' ]{1,3}) *''::text[)]')), 3)
    FROM pg_index i
    JOIN pg_class c ON c.oid = i.indrelid
    JOIN pg_attribute a ON (a.attrelid, a.attnum) = (i.indrelid, i.indkey[0]),
         LATERAL (SELECT ARRAY(SELECT idgen_catalog.type_chain(a.atttypid)),
                         -- To print a generated column's expression would lock its table.
                         CASE a.attgenerated WHEN '' THEN idgen_catalog.default_of(a.attrelid, a.attnum) END OFFSET 0) key (types, given),
         LATERAL (SELECT idgen_catalog.id_type()::oid = ANY (types)) typed (is_id),
         idgen_catalog.arguments_in(CASE WHEN is_id THEN given ELSE idgen_catalog.spelled_call(given) END, 'idgen_next') arguments
   WHERE i.indisprimary AND i.indnkeyatts = 1 AND NOT pg_is_other_temp_schema(c.relnamespace)
     AND a.attcollation <> 0 AND c.oid <> ALL (left_out)
     AND (is_id OR arguments IS NOT NULL AND types && ARRAY['text'::regtype, 'varchar'::regtype]::oid[])
   ORDER BY a.attrelid;
END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_classes() RETURNS TABLE (class text, tbl regclass, col name)
  LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
  SELECT ltrim(coalesce(only_suffix, usual_suffix), '#'), tbl, col FROM idgen_catalog.keyed_tables('{}');
END;

-- to_jsonb would run a cast that a type's owner has made, so such a type is given as text.
CREATE OR REPLACE FUNCTION idgen_catalog.has_foreign_json_cast(type oid) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_cast WHERE casttarget = 'json'::regtype AND oid >= 16384) AND EXISTS (
    WITH RECURSIVE part (oid) AS (
      SELECT type
      UNION SELECT inner_type FROM part JOIN pg_type USING (oid),
        unnest(ARRAY[typbasetype, typelem]
               || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid)) inner_type)
    SELECT FROM part JOIN pg_cast ON castsource = part.oid AND casttarget = 'json'::regtype
      JOIN pg_proc p ON p.oid = castfunc JOIN pg_roles owner ON owner.oid = proowner
     WHERE rolname <> current_user AND NOT rolsuper);
END $$;

-- The name is checked again in the query, since it may have come to mean something else. A text key may have
-- been given either spelling.
CREATE OR REPLACE FUNCTION idgen_catalog.rows_with_key(source regclass, col name, id text)
  RETURNS TABLE (tbl regclass, data jsonb)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  readable constant text := (
    SELECT string_agg(format(CASE WHEN idgen_catalog.has_foreign_json_cast(atttypid)
                               THEN 'CASE num_nulls(t.%1$I) WHEN 0 THEN concat(t.%1$I) END AS %1$I'
                               ELSE 't.%I' END, attname), ', ' ORDER BY attnum)
      FROM pg_attribute WHERE attrelid = source AND attnum > 0 AND NOT attisdropped
       AND has_column_privilege(source, attnum, 'SELECT'));
BEGIN
  RETURN QUERY EXECUTE format(
    'SELECT %s::regclass, (SELECT to_jsonb(shown.*) FROM (SELECT %s) shown) FROM %s %s t '
    'WHERE %4$L::regclass = $2 AND t.%I IN ($1, $3)',
    CASE WHEN has_table_privilege(source, 'SELECT') THEN 't.tableoid' ELSE '$2' END, readable,
    (SELECT CASE relkind WHEN 'r' THEN 'ONLY' END FROM pg_class WHERE oid = source), source, col)
    USING id, source, replace(id, '#', '0');
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.may_read(tbl oid, col name) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN has_column_privilege(tbl, col, 'SELECT') AND has_schema_privilege((SELECT relnamespace FROM pg_class WHERE oid = tbl), 'USAGE');
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.next_function() RETURNS regprocedure
  LANGUAGE sql STABLE RETURN '@extschema@.idgen_next(text)'::regprocedure;

-- Whatever changes a key, a default, a rule or a partition writes a row in one of these.
CREATE OR REPLACE FUNCTION idgen_catalog.catalog_print() RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT count(*) || ' ' || sum(hashtidextended(ctid, xmin::text::bigint) / 65536) FROM (
            SELECT ctid, xmin FROM pg_constraint WHERE contype IN ('p', 'c') UNION ALL SELECT ctid, xmin FROM pg_attrdef
            UNION ALL SELECT ctid, xmin FROM pg_inherits
            UNION ALL SELECT ctid, xmin FROM pg_depend WHERE classid = 'pg_type'::regclass
                         AND (refclassid, refobjid) = ('pg_proc'::regclass, idgen_catalog.next_function())) rows);
END $$;

-- keyed_tables as text, which a connection keeps until the catalogs change: for each table its suffix or
-- three dots, a mark of whether that is binding, its OID and its column's number.
CREATE OR REPLACE FUNCTION idgen_catalog.listed_keys() RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  print constant text := idgen_catalog.catalog_print();
BEGIN
  IF current_setting('idgen_portable.keys_as_of', true) IS DISTINCT FROM print THEN
    PERFORM set_config('idgen_portable.keys', concat(string_agg(format(' %s%s%s/%s', coalesce(only_suffix, usual_suffix, '...'),
              CASE WHEN only_suffix IS NULL THEN '?' ELSE '!' END, tbl::oid, idgen_catalog.column_named(tbl, col)), '')), false),
            set_config('idgen_portable.keys_as_of', print, false)
       FROM idgen_catalog.keyed_tables('{}');
  END IF;
  RETURN current_setting('idgen_portable.keys');
END $$;

-- The tables whose default has another class are asked only on a miss.
CREATE OR REPLACE FUNCTION idgen_catalog.find(id text) RETURNS TABLE (tbl regclass, data jsonb)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  keys constant text COLLATE "C" := idgen_catalog.listed_keys();
  suffix constant text := right(id, 3);
  pattern text;
  candidate record;
  is_found boolean := false;
BEGIN
  FOREACH pattern IN ARRAY ARRAY[' (?:' || suffix || '|[.]{3}).', ' (?!' || suffix || ')[^.]{3}[?]'] LOOP
    FOR candidate IN
      SELECT attrelid::regclass AS tbl, attname AS col FROM regexp_matches(keys, pattern || '([0-9]+)/([0-9]+)', 'g') hit,
             LATERAL (SELECT attrelid, attname FROM pg_attribute WHERE (attrelid, attnum) = (hit[1]::oid, hit[2]::smallint)
                         AND idgen_catalog.may_read(attrelid, attname) OFFSET 0) key
       WHERE NOT EXISTS (SELECT FROM pg_partition_ancestors(attrelid) above
                          WHERE above <> attrelid AND keys ~ ('[?!]' || above::oid || '/') AND idgen_catalog.may_read(above, attname))
    LOOP
      RETURN QUERY SELECT * FROM idgen_catalog.rows_with_key(candidate.tbl, candidate.col, id);
      is_found := is_found OR FOUND;
    END LOOP;
    EXIT WHEN is_found;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_find(id idgen_catalog.c_text) RETURNS TABLE (tbl regclass, data jsonb)
  LANGUAGE sql STABLE STRICT ROWS 1 COST 1000
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.find(idgen_catalog.read_id(id));
END;

-- How a column is numbered. As in the native edition, its triggers are the only record of that, so
-- dumps, renames and new partitions take it along. All five have the arguments (series, format, zone),
-- and the first column in each one's condition is the numbered one.

CREATE OR REPLACE FUNCTION idgen_catalog.trigger_arguments(packed bytea) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT convert_from(decode(hit[1], 'hex'), getdatabaseencoding())
                 FROM regexp_matches(encode(packed, 'hex'), '((?:0[^0]|[^0].)*)00', 'g') hit);

CREATE OR REPLACE FUNCTION idgen_catalog.columns_in(condition pg_node_tree) RETURNS smallint[]
  LANGUAGE sql IMMUTABLE
  RETURN ARRAY(SELECT hit[1]::smallint FROM regexp_matches(condition::text, ':varattno ([0-9]+)', 'g') hit);

CREATE OR REPLACE VIEW idgen_catalog.numbering_trigger AS
  SELECT tgrelid::regclass AS tbl, tgname AS name, tgparentid <> 0 AS is_inherited,
         tgtype = 5 AS is_after_insert, arguments[1] AS series, arguments[2] AS format,
         columns[1] AS col, columns[2:] AS per
    FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid,
         idgen_catalog.trigger_arguments(tgargs) arguments, idgen_catalog.columns_in(tgqual) columns
   WHERE pronamespace = 'idgen_catalog'::regnamespace AND tgnargs = 3;

CREATE OR REPLACE FUNCTION idgen_catalog.may_draw_gapless(role oid) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN coalesce(has_function_privilege(
    role, '@extschema@.idgen_gapless(text, text, text, anycompatible)'::regprocedure, 'EXECUTE'), false);

-- What a value of a `per` column adds to the name of the series.
CREATE OR REPLACE FUNCTION idgen_catalog.series_part(value anyelement) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET DateStyle = ISO AS $$
DECLARE
  type constant regtype := pg_typeof(coalesce(value, NULL));
  part text COLLATE "C" := concat(value);
BEGIN
  IF type = 'numeric'::regtype THEN
    part := trim_scale(nullif(part, '')::numeric);
  ELSIF type = 'bpchar'::regtype THEN
    part := rtrim(part);
  END IF;
  RETURN CASE WHEN value IS NULL THEN E'/\\N'
              ELSE '/' || replace(replace(part, E'\\', E'\\\\'), '/', E'\\/') END;
END $$;

-- The SQL for all that the `per` columns of a row add.
CREATE OR REPLACE FUNCTION idgen_catalog.series_parts_sql(tbl regclass, per smallint[], row_name text) RETURNS text
  LANGUAGE sql STABLE
  RETURN (SELECT coalesce(string_agg(format('idgen_catalog.series_part(%s.%I)', row_name, attname), ' || '
                                     ORDER BY place), '''''::text')
            FROM unnest(per) WITH ORDINALITY listed (attnum, place)
            JOIN pg_attribute USING (attnum) WHERE attrelid = tbl);

CREATE OR REPLACE FUNCTION idgen_catalog.base_type(type oid) RETURNS regtype
  LANGUAGE sql STABLE
  RETURN (SELECT oid FROM pg_type WHERE oid IN (SELECT idgen_catalog.type_chain(type)) AND typtype <> 'd');

CREATE OR REPLACE FUNCTION idgen_catalog.is_integer(type regtype) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN type IN ('smallint', 'integer', 'bigint', 'numeric');

CREATE OR REPLACE FUNCTION idgen_catalog.table_named(tbl regclass) RETURNS pg_class
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  facts constant pg_class := (SELECT c FROM pg_class c WHERE oid = tbl);
BEGIN
  PERFORM idgen_catalog.require_given('tbl', tbl IS NOT NULL);
  IF facts.oid IS NULL THEN
    RAISE undefined_table USING MESSAGE = format('table with OID %s does not exist', tbl::oid);
  ELSIF facts.relkind NOT IN ('r', 'p', 'f') THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a table', facts.relname);
  END IF;
  RETURN facts;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.column_named(tbl regclass, col name) RETURNS smallint
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := (SELECT attnum FROM pg_attribute
                                WHERE (attrelid, attname) = (tbl, col) AND attnum > 0 AND NOT attisdropped);
BEGIN
  PERFORM idgen_catalog.require_given('col', col IS NOT NULL);
  IF number IS NULL THEN
    RAISE undefined_column USING MESSAGE = format('column "%s" of table %s does not exist', col, tbl);
  END IF;
  RETURN number;
END $$;

-- The numbers in a column, as read_number gives them, with the caller's rights. Those that do not
-- match the format are NULL.
CREATE OR REPLACE FUNCTION idgen_catalog.numbers_in(tbl regclass, col smallint, per smallint[], stem text, format text)
  RETURNS TABLE (series text, value bigint)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET row_security = off SET jit = off AS $$
DECLARE
  facts record;
BEGIN
  SELECT attname, atttypid INTO facts FROM pg_attribute WHERE (attrelid, attnum) = (tbl, col);
  RETURN QUERY EXECUTE format(
    'SELECT ($1 || %s) COLLATE "default", idgen_catalog.read_number($2, t.%I::text, $3, $4) FROM %s %s t '
    'WHERE %4$L::regclass = $5 AND t.%2$I::text <> ''''',
    idgen_catalog.series_parts_sql(tbl, per, 't'), facts.attname,
    (SELECT CASE relkind WHEN 'r' THEN 'ONLY' END FROM pg_class WHERE oid = tbl), tbl)
    USING stem, idgen_catalog.read_format(format), idgen_catalog.reading_node(),
          idgen_catalog.is_integer(idgen_catalog.base_type(facts.atttypid)), tbl;
END $$;

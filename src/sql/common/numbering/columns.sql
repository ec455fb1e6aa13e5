-- The columns that a numbering uses, and SQL for their values in a row named new or old.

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

-- A row that moves to another partition is deleted and inserted.
CREATE OR REPLACE FUNCTION idgen_catalog.sees_deletes(setup idgen_catalog.setup) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN (SELECT setup.sealed OR relkind = 'p' OR relispartition FROM pg_class WHERE oid = setup.tbl);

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

CREATE OR REPLACE FUNCTION idgen_catalog.type_of(tbl regclass, col name) RETURNS regtype
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT chain FROM pg_attribute, idgen_catalog.type_chain(atttypid) chain
           WHERE (attrelid, attname) = (tbl, col) AND (SELECT typtype <> 'd' FROM pg_type WHERE oid = chain));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_integer(type regtype) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN type IN ('smallint', 'integer', 'bigint', 'numeric');

CREATE OR REPLACE FUNCTION idgen_catalog.is_text(type regtype) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN type IN ('text', 'varchar', 'bpchar');

-- Equal values give the same text, under every setting. Text is cut where no name of a series fits.
CREATE OR REPLACE FUNCTION idgen_catalog.text_sql(type regtype, value text) RETURNS text
  LANGUAGE sql STABLE
  RETURN format(CASE
    WHEN idgen_catalog.is_text(type) THEN 'left(%s::text, 1025)'
    WHEN type IN ('smallint', 'integer', 'bigint', 'uuid', 'oid', 'name') THEN '%s::text'
    WHEN type = 'numeric'::regtype THEN 'trim_scale(%s)::text'
    WHEN type = 'date'::regtype THEN '(to_json(%s::date) #>> ''{}'')'
    ELSE 'CASE WHEN %s IS NOT NULL THEN concat(%1$s) END' END, value);

CREATE OR REPLACE FUNCTION idgen_catalog.texts_sql(tbl regclass, columns name[], row_name text) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT idgen_catalog.text_sql(idgen_catalog.type_of(tbl, col), format('%s.%I', row_name, col))
                 FROM unnest(columns) WITH ORDINALITY listed (col, place) ORDER BY place);

-- 0 is no number.
CREATE OR REPLACE FUNCTION idgen_catalog.number_sql(tbl regclass, col name, row_name text) RETURNS text
  LANGUAGE sql STABLE
  RETURN format(CASE WHEN idgen_catalog.is_integer(idgen_catalog.type_of(tbl, col))
                  THEN 'nullif(%s.%I, 0)::text' ELSE 'left(%s.%I::text, 1025)' END, row_name, col);

-- Unix seconds. A date or a timestamp is read as in UTC.
CREATE OR REPLACE FUNCTION idgen_catalog.date_sql(col name, row_name text) RETURNS text
  LANGUAGE sql STABLE
  RETURN coalesce('extract(epoch FROM ' || row_name || '.' || quote_ident(col) || ')', 'NULL::numeric');

CREATE OR REPLACE FUNCTION idgen_catalog.is_on_calendar(tbl regclass, col name) RETURNS boolean
  LANGUAGE sql STABLE RETURN coalesce(idgen_catalog.type_of(tbl, col) <> 'timestamptz'::regtype, false);

-- What a value of a per column adds to the name of the series.
CREATE OR REPLACE FUNCTION idgen_catalog.series_suffix(value text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN coalesce('/' || replace(replace(value COLLATE "C", E'\\', E'\\\\'), '/', E'\\/'), E'/\\N');

-- The inverse, for all the values.
CREATE OR REPLACE FUNCTION idgen_catalog.values_in(series text, stem text) RETURNS text[]
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN ARRAY(SELECT regexp_replace(nullif(hit[1], E'\\N'), E'\\\\(.)', E'\\1', 'g')
                 FROM regexp_matches(substr(series, length(stem) + 1) COLLATE "C", E'/((?:[^/\\\\]|\\\\.)*)', 'g') hit);

CREATE OR REPLACE FUNCTION idgen_catalog.is_series_of(series text, stem text, per_count integer) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  -- '0' follows '/'.
  RETURN series COLLATE "C" BETWEEN stem AND stem || '0' AND starts_with(series COLLATE "C", stem)
     AND substr(series, length(stem) + 1) COLLATE "C" ~ (E'^(?:/(?:[^/\\\\]|\\\\.)*){' || per_count::text || '}$');

CREATE OR REPLACE FUNCTION idgen_catalog.series_title(series text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN 'series "' || idgen_catalog.quotable(series) || '"';

CREATE OR REPLACE FUNCTION idgen_catalog.may_draw_gapless(role oid) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN idgen_catalog.holds(role, 'application')
      OR idgen_catalog.was_granted(role, '@extschema@.idgen_gapless(text, text, text, @date_type@)');

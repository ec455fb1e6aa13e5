-- Reading set-ups. A table's triggers are the only record of them, so dumps, renames and new partitions
-- take them along. The first argument of each is the series. One that never fires has the rest:
--
--   AFTER UPDATE OF the numbered column and all others that the set-up uses
--   WHEN (false AND the condition)
--   (series, format, zone, the places among those columns of dated_by, per and the printed ones,
--    start_at, sealed, in_order, widest_count, two digits for how many row and statement triggers there are)
--
-- Anyone can make such triggers by hand, so they are trusted no further than their table's owner.

CREATE OR REPLACE VIEW idgen_catalog.numbering_part AS
  SELECT tgrelid AS tbl, oid, tgname AS name, tgenabled AS enabled, tgparentid <> 0 AS is_inherited,
         tgtype & 1 = 1 AS is_for_rows, tgtype = 17 AND tgnargs = 11 AS is_record, tgattr, tgargs,
         tgnargs AS argument_count,
         convert_from(substr(tgargs, 1, position(decode('00', 'hex') IN tgargs) - 1), getdatabaseencoding())
           COLLATE "C" AS series
    FROM pg_trigger WHERE tgfoid = ANY (idgen_catalog.numbering_functions()) AND tgnargs > 0;

-- Unlike a partition, a table that inherits gets no triggers by itself. It may have a series of its own.
CREATE OR REPLACE FUNCTION idgen_catalog.covers_children(parent oid, number smallint) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN NOT EXISTS (
    SELECT FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
     WHERE inhparent = parent AND relpersistence <> 't'
       AND NOT EXISTS (SELECT FROM idgen_catalog.numbering_part JOIN pg_attribute ON (attrelid, attnum) = (tbl, tgattr[0])
                        WHERE tbl = c.oid AND is_record
                          AND attname = (SELECT attname FROM pg_attribute WHERE (attrelid, attnum) = (parent, number))));
END $$;

-- What a write needs to know. The owner is that of the table for which the triggers were made.
CREATE OR REPLACE VIEW idgen_catalog.numbering_state AS
  SELECT tbl, series, number, is_inherited,
         CASE WHEN is_inherited THEN (idgen_catalog.table_named(pg_partition_root(tbl))).relowner
              ELSE relowner END AS owner,
         coalesce(working / 10 = expected / 10 AND (is_inherited OR working = expected)
                  AND on_replicas IN (0, expected / 10), false)
         AND CASE WHEN relhassubclass AND relkind = 'r' THEN idgen_catalog.covers_children(tbl, number)
                  ELSE true END AS is_complete
    FROM (SELECT tbl, series, max(tgattr[0]) FILTER (WHERE is_record) AS number, bool_or(is_inherited) AS is_inherited,
                 sum(CASE WHEN is_for_rows THEN 10 ELSE 1 END) FILTER (WHERE enabled IN ('O', 'A')) AS working,
                 count(*) FILTER (WHERE is_for_rows AND enabled IN ('R', 'A')) AS on_replicas,
                 max(encode(substr(tgargs, length(tgargs) - 2, 2), 'escape')::integer) FILTER (WHERE is_record)
                   AS expected
            FROM idgen_catalog.numbering_part GROUP BY tbl, series HAVING bool_or(is_for_rows)) parts
    JOIN pg_class c ON c.oid = tbl;

-- With its partitions and the tables that inherit from it.
CREATE OR REPLACE FUNCTION idgen_catalog.family_of(root regclass) RETURNS TABLE (tbl regclass, is_partition boolean)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  WITH RECURSIVE family (oid, is_partition) AS (
    SELECT root::oid, false
    UNION SELECT child.oid, relispartition FROM family JOIN pg_inherits ON inhparent = family.oid
            JOIN pg_class child ON child.oid = inhrelid WHERE NOT pg_is_other_temp_schema(relnamespace))
  TABLE family;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.is_whole(root regclass, stem text) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN NOT EXISTS (
    SELECT FROM idgen_catalog.family_of(root) member, LATERAL (
      SELECT is_complete FROM idgen_catalog.numbering_state WHERE tbl = member.tbl AND series = stem OFFSET 0) part
     WHERE NOT is_complete);

CREATE OR REPLACE FUNCTION idgen_catalog.trigger_arguments(packed bytea) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT convert_from(decode(hit[1], 'hex'), getdatabaseencoding())
                 FROM regexp_matches(encode(packed, 'hex'), '((?:0[^0]|[^0].)*)00', 'g') hit);

CREATE OR REPLACE FUNCTION idgen_catalog.first_column_in(trigger oid) RETURNS name
  LANGUAGE sql STABLE
  RETURN (SELECT attname FROM pg_trigger t JOIN pg_attribute ON attrelid = tgrelid
           WHERE t.oid = trigger AND attnum = coalesce(substring(tgqual::text FROM ':varattno ([0-9]+)')::smallint, tgattr[0]));

-- Of one that has lost its record, only the column and the series are known.
CREATE OR REPLACE FUNCTION idgen_catalog.setup_of(of_table regclass, stem text) RETURNS idgen_catalog.setup
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  part record;
  given text[];
  columns name[];
  setup idgen_catalog.setup;
BEGIN
  SELECT * INTO part FROM idgen_catalog.numbering_part
   WHERE tbl = of_table AND series = stem AND is_for_rows ORDER BY is_record DESC;
  IF NOT FOUND THEN
    RETURN NULL;
  ELSIF NOT part.is_record THEN
    SELECT of_table, idgen_catalog.first_column_in(part.oid), stem INTO setup.tbl, setup.col, setup.series;
    RETURN setup;
  END IF;
  given := idgen_catalog.trigger_arguments(part.tgargs);
  columns := ARRAY(SELECT attname FROM unnest(part.tgattr) WITH ORDINALITY listed (attnum, place)
                     JOIN pg_attribute USING (attnum) WHERE attrelid = of_table ORDER BY place);
  RETURN ROW(of_table, columns[1], given[2], given[3],
             ARRAY(SELECT columns[place] FROM unnest(given[5]::integer[]) place), columns[given[4]::integer],
             ARRAY(SELECT columns[place] FROM unnest(given[6]::integer[]) place),
             substring(idgen_catalog.when_of(part.oid) FROM '^[(]false AND[[:space:]]+(.*)[)]$'),
             stem, given[7]::bigint, given[8]::boolean, given[9]::boolean)::idgen_catalog.setup;
END $$;

-- NULL if the column is not numbered.
CREATE OR REPLACE FUNCTION idgen_catalog.setup_for(of_table regclass, col name) RETURNS idgen_catalog.setup
  LANGUAGE sql STABLE
  RETURN (SELECT setup FROM idgen_catalog.numbering_state, idgen_catalog.setup_of(of_table, series) setup
           WHERE numbering_state.tbl = of_table AND setup.col = setup_for.col LIMIT 1);

-- Its arguments, if the expression is a plain call of idgen_gapless.
CREATE OR REPLACE FUNCTION idgen_catalog.gapless_call(expression text) RETURNS jsonb
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN idgen_catalog.arguments_in(expression, 'idgen_gapless') IS NOT NULL
           THEN idgen_catalog.generator_call(expression, 'idgen_gapless') END;
END $$;

-- The columns whose default is a plain call of idgen_gapless, as set-ups with no per columns.
CREATE OR REPLACE FUNCTION idgen_catalog.gapless_defaults() RETURNS SETOF idgen_catalog.setup
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
BEGIN ATOMIC
  WITH caller AS (
    SELECT classid, objid FROM pg_depend WHERE refclassid = 'pg_proc'::regclass
       AND refobjid = '@extschema@.idgen_gapless(text, text, text, @date_type@)'::regprocedure
  ), col AS (
    SELECT adrelid, adnum FROM caller JOIN pg_attrdef d ON (d.tableoid, d.oid) = (classid, objid)
    UNION
    SELECT attrelid, attnum FROM caller, LATERAL (
      SELECT attrelid, attnum FROM pg_attribute WHERE classid = 'pg_type'::regclass AND atttypid = objid OFFSET 0) typed
  )
  SELECT adrelid::regclass, attname, call ->> 'format', 'UTC', '{}'::name[],
         NULL::name, '{}'::name[], NULL, call ->> 'series', 1::bigint, false, false
    FROM col JOIN pg_class c ON c.oid = adrelid JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum),
         idgen_catalog.gapless_call(idgen_catalog.default_of(adrelid, adnum)) call
   WHERE (call ->> 'series', call ->> 'format') IS NOT NULL AND relkind IN ('r', 'p', 'f');
END;

-- All columns that hold numbers of a series. A partition is left to its parent, and only a role that
-- can draw from the series may fill its holes.
CREATE OR REPLACE FUNCTION idgen_catalog.sources_of(stem text) RETURNS SETOF idgen_catalog.setup
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
    SELECT setup.* FROM (
      SELECT setup.* FROM idgen_catalog.numbering_state s, idgen_catalog.setup_of(s.tbl, stem) setup
       WHERE s.series = stem AND NOT is_inherited AND format IS NOT NULL
      UNION ALL
      SELECT * FROM idgen_catalog.gapless_defaults()
       WHERE series = stem AND NOT (idgen_catalog.table_named(tbl)).relispartition) setup
      JOIN pg_class c ON c.oid = setup.tbl
     WHERE idgen_catalog.may_draw_gapless(relowner) AND NOT pg_is_other_temp_schema(relnamespace);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.format_tokens(format text) RETURNS TABLE (token text, col text, place bigint)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
  SELECT hit[1], hit[2], place FROM regexp_matches(format COLLATE "C",
    '([{][{]|[{][[:space:]]*[Cc][Oo][Ll][[:space:]]*:((?:(?:"[^"]*")|[^{}"])*)[}]|.)', 'g')
    WITH ORDINALITY tokens (hit, place);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.format_as_given(setup idgen_catalog.setup) RETURNS text
  LANGUAGE sql STABLE SET quote_all_identifiers = off
  RETURN (SELECT string_agg(coalesce('{col:' || quote_ident(setup.printed[t.col::integer]) || '}', token), '' ORDER BY place)
            FROM idgen_catalog.format_tokens(setup.format) t);

-- For advice: the statement that makes this set-up.
CREATE OR REPLACE FUNCTION idgen_catalog.setup_call(setup idgen_catalog.setup) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN format('SELECT %s.idgen_number_rows(%L::regclass, %L, %L, %L, %L, %L, %L, %L, %s, %s, %s);',
                idgen_catalog.home(), setup.tbl, setup.col, idgen_catalog.format_as_given(setup), setup.zone,
                setup.per, setup.dated_by, setup.condition, setup.series, setup.start_at, setup.sealed::text,
                setup.in_order::text);

CREATE OR REPLACE FUNCTION @extschema@.idgen_numbered_columns()
  RETURNS TABLE (tbl regclass, col name, format text, zone text, per name[], dated_by name, only_when text,
                 series text, start_at bigint, sealed boolean, in_order boolean, working boolean)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT setup.tbl, setup.col, idgen_catalog.format_as_given(setup), setup.zone, setup.per, setup.dated_by,
         setup.condition, setup.series, setup.start_at, setup.sealed, setup.in_order,
         idgen_catalog.is_whole(s.tbl, s.series) AND idgen_catalog.may_draw_gapless(owner)
    FROM idgen_catalog.numbering_state s JOIN pg_class c ON c.oid = s.tbl, idgen_catalog.setup_of(s.tbl, s.series) setup
   WHERE NOT is_inherited AND NOT pg_is_other_temp_schema(relnamespace)
   ORDER BY s.tbl, setup.col;
END;
COMMENT ON FUNCTION @extschema@.idgen_numbered_columns() IS
  'each column that idgen_number_rows has set up, with its arguments and whether it works';

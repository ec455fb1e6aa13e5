CREATE OR REPLACE FUNCTION idgen_catalog.adopt_refuse(tbl regclass, code text, problem text, hint text, detail text DEFAULT NULL)
  RETURNS void LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  message constant text := format('cannot adopt "%s": %s', tbl, problem);
BEGIN
  IF detail IS NULL THEN
    RAISE USING ERRCODE = code, MESSAGE = message, HINT = hint;
  END IF;
  RAISE USING ERRCODE = code, MESSAGE = message, HINT = hint, DETAIL = detail;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_refuse(regclass, text, text, text, text) IS 'raises the error that refuses an adoption';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_call(
    home regnamespace, tbl regclass, kind text, class text, layout text) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation record;
BEGIN
  IF tbl IS NULL OR kind IS NULL OR layout IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'tbl, kind and layout must not be null';
  ELSIF kind NOT IN ('bigint', 'counter', 'snowflake', 'high-low') THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown kind "%s"', idgen_catalog.quotable(kind)),
      HINT = 'Use bigint, counter, snowflake or high-low.';
  ELSIF kind = 'high-low' AND class IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'kind "high-low" needs a class';
  ELSIF kind <> 'high-low' AND class IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('kind "%s" takes no class', kind);
  ELSIF kind <> 'snowflake' AND layout <> 'twitter' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('kind "%s" takes no layout', kind);
  END IF;
  -- These raise the usual errors for a bad class or layout.
  EXECUTE format('SELECT %1$s.idgen_suffix($1), %1$s.idgen_snowflake_min(now(), $2)', home)
    USING class, layout;

  SELECT relkind, relpersistence INTO relation FROM pg_class WHERE oid = tbl;
  IF NOT FOUND THEN
    RAISE undefined_table USING MESSAGE = format('relation with OID %s does not exist', tbl::oid);
  ELSIF relation.relkind NOT IN ('r', 'p') OR relation.relpersistence = 't' THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a permanent local table', tbl);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_call(regnamespace, regclass, text, text, text) IS
  'refuses bad arguments of idgen_adopt_ddl';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_key(tbl regclass, col name) RETURNS name
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  primary_key smallint[] := (SELECT conkey FROM pg_constraint WHERE conrelid = tbl AND contype = 'p');
  candidates name[];
  key record;
BEGIN
  IF col IS NULL THEN
    -- The primary key of a partitioned table has other columns too, so a serial one wins.
    candidates := ARRAY(
      SELECT attname
        FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum),
             LATERAL (SELECT attidentity <> '' OR coalesce(
                        pg_get_expr(adbin, adrelid) ~ '\m(nextval|idgen_incr)\(', false)) s (is_serial)
       WHERE attrelid = tbl AND coalesce(attnum = ANY (primary_key), is_serial)
       ORDER BY is_serial DESC, (idgen_catalog.capacity_of(atttypid, -1)).is_integer DESC FETCH FIRST ROW WITH TIES);
    IF cardinality(candidates) <> 1 THEN
      RAISE object_not_in_prerequisite_state USING
        MESSAGE = format('cannot tell which column is the key of "%s"', tbl),
        HINT = 'Name it with the argument col.';
    END IF;
    col := candidates[1];
  END IF;

  SELECT atttypid, attinhcount, attgenerated INTO key FROM pg_attribute
   WHERE attrelid = tbl AND attname = col AND attnum > 0 AND NOT attisdropped;
  IF NOT FOUND THEN
    RAISE undefined_column USING MESSAGE = format('column "%s" of "%s" does not exist', col, tbl);
  ELSIF NOT (idgen_catalog.capacity_of(key.atttypid, -1)).is_integer THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" of "%s" has type %s', col, tbl, key.atttypid::regtype),
      HINT = 'Only smallint, integer and bigint columns can be adopted.';
  ELSIF key.attgenerated <> '' THEN
    RAISE feature_not_supported USING MESSAGE = format('column "%s" of "%s" is generated', col, tbl);
  ELSIF key.attinhcount > 0 THEN
    RAISE wrong_object_type USING MESSAGE = format('column "%s" of "%s" is inherited', col, tbl),
      HINT = (SELECT format('Adopt %s.', min(inhparent::regclass::text))
                FROM pg_inherits JOIN pg_attribute ON attrelid = inhparent AND attname = col
               WHERE inhrelid = tbl);
  END IF;
  RETURN col;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_key(regclass, name) IS 'the column to adopt';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_columns(key_table regclass, key name, kind text)
  RETURNS SETOF idgen_catalog.adopt_column
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE family (tbl) AS (
    SELECT key_table::oid
    UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = tbl
  ), holder (tbl, name) AS (
    SELECT key_table::oid, key
    UNION
    -- A column has one type in a parent and all its children, whichever has the foreign key.
    SELECT n.tbl, n.name FROM holder h, LATERAL (
      -- Through pg_depend, since pg_constraint has no index on the referenced table.
      SELECT conrelid, r.attname
        FROM pg_attribute k
        JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, k.attrelid, k.attnum),
             LATERAL (SELECT * FROM pg_constraint WHERE (tableoid, oid) = (classid, objid) OFFSET 0) link,
             LATERAL (SELECT attname FROM pg_attribute, unnest(confkey, conkey) pair (key_num, num)
                       WHERE (attrelid, attnum, key_num) = (conrelid, num, k.attnum) OFFSET 0) r
       WHERE (k.attrelid, k.attname) = (h.tbl, h.name) AND confrelid = h.tbl
      UNION ALL SELECT inhrelid, h.name FROM pg_inherits WHERE inhparent = h.tbl
      UNION ALL SELECT inhparent, attname FROM pg_inherits JOIN pg_attribute ON attrelid = inhparent
                 WHERE inhrelid = h.tbl AND attname = h.name) n (tbl, name)
  ), integer_type (oid, base, domains) AS (
    SELECT t::oid, t, '{}'::oid[] FROM unnest('{smallint,integer,bigint}'::regtype[]) t
    UNION ALL
    SELECT t.oid, base, domains || t.oid FROM pg_type t JOIN integer_type i ON i.oid = t.typbasetype
  )
  SELECT h.tbl::regclass, a.attnum, h.name, i.base, i.domains,
         h.name = key AND h.tbl IN (TABLE family), a.attinhcount > 0,
         kind = 'high-low' OR kind <> 'counter' AND i.base <> 'bigint'::regtype,
         identity.seq IS NOT NULL, coalesce(identity.seq, serial.seq), old.expression
    FROM holder h
    JOIN pg_attribute a ON (a.attrelid, a.attname) = (h.tbl, h.name)
    JOIN pg_type t ON t.oid = a.atttypid
    JOIN integer_type i ON i.oid = t.oid
    LEFT JOIN pg_attrdef def ON (adrelid, adnum) = (a.attrelid, a.attnum)
   CROSS JOIN coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(t.typdefaultbin, 0)) old (expression)
    LEFT JOIN LATERAL (
      SELECT objid::regclass FROM pg_depend JOIN pg_sequence ON seqrelid = objid
       WHERE (classid, refclassid, refobjid, refobjsubid, deptype)
           = ('pg_class'::regclass, 'pg_class'::regclass, h.tbl, a.attnum, 'i')) identity (seq) ON true
    LEFT JOIN LATERAL (
      SELECT DISTINCT refobjid::regclass FROM pg_depend JOIN pg_sequence ON seqrelid = refobjid
       WHERE refclassid = 'pg_class'::regclass
         AND classid = CASE WHEN def.oid IS NULL THEN 'pg_type' ELSE 'pg_attrdef' END::regclass
         AND objid = coalesce(def.oid, t.oid)
         AND old.expression ~ '^\(?(nextval|.+\.idgen_incr)\(''([^'']|'''')+''::regclass\)(\)::\w+)?$'
    ) serial (seq) ON true
   ORDER BY h.tbl::regclass::text COLLATE "C", a.attnum;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_columns(regclass, name, text) IS
  'a key, and the columns that inherit or reference it at any distance';

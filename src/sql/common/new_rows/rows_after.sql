-- idgen_rows_after. An id is drawn while its writer has a lock on the table, and ids are drawn in order. So once
-- the highest id has been seen, all lower ones belong to transactions that have ended or hold that lock now.

-- `key` is SQL for what orders the rows, and `home` the schema of its operators. `start` is `after` as the
-- column would spell it.
CREATE OR REPLACE FUNCTION idgen_catalog.reading_of(
    row_type regtype, after text, max_rows integer, INOUT col name,
    OUT tbl regclass, OUT columns text, OUT generator text, OUT prefix text, OUT key text,
    OUT home text, OUT start text, OUT is_respelled boolean)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  has_family boolean;
  inlets oid[];
  sorting oid;
  type regtype;
  source record;
BEGIN
  IF (max_rows > 0) IS NOT TRUE THEN
    PERFORM idgen_catalog.in_range('max_rows', max_rows, 1, 2147483647, '22023');
  END IF;
  SELECT c.oid, relhassubclass OR relispartition,
         (SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
         coalesce(col, (SELECT (pg_identify_object_as_address(c.tableoid, c.oid, indkey[0])).object_names[3]
                          FROM pg_index WHERE indrelid = c.oid AND indisprimary))
    INTO tbl, has_family, columns, col
    FROM pg_class c WHERE c.oid = (SELECT typrelid FROM pg_type WHERE oid = row_type) AND relkind IN ('r', 'p', 'f');
  inlets := CASE WHEN has_family THEN idgen_catalog.inlets_of(tbl) ELSE ARRAY[tbl::oid] END;
  IF tbl IS NULL THEN
    RAISE wrong_object_type USING MESSAGE = format('type %s is not that of a table', row_type), HINT = 'Name a table as in NULL::event.';
  ELSIF pg_is_in_recovery() THEN
    PERFORM idgen_catalog.refuse_order(tbl, NULL, 'A standby does not know who is writing.', 'Read on the primary.');
  ELSIF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
    PERFORM idgen_catalog.refuse_order(tbl, NULL, 'At this isolation level, rows that commit during the wait stay invisible.',
                                       'Read in a transaction that begins with: BEGIN ISOLATION LEVEL READ COMMITTED;');
  ELSIF idgen_catalog.is_remote(inlets) THEN
    PERFORM idgen_catalog.refuse_order(tbl, NULL, 'It gets rows through a foreign table, a subscription or Citus.',
                                       'Read the rows on the server that makes them.');
  ELSIF col IS NULL THEN
    PERFORM idgen_catalog.refuse_order(tbl, NULL, 'It has no primary key.');
  END IF;

  SELECT atttypid, attcollation INTO type, sorting FROM pg_attribute WHERE (attrelid, attname) = (tbl, col) AND attnum > 0 AND NOT attisdropped;
  IF NOT FOUND THEN
    PERFORM idgen_catalog.column_named(tbl, col);
  END IF;
  WHILE NOT idgen_catalog.holds_ids(type) LOOP
    SELECT typbasetype INTO source FROM pg_type WHERE oid = type AND typtype = 'd';
    EXIT WHEN NOT FOUND;
    type := source.typbasetype;
  END LOOP;
  source := idgen_catalog.order_of(tbl, inlets, col, type);
  generator := source.generator;
  prefix := source.argument;
  key := 't.' || quote_ident(col);
  home := 'pg_catalog';
  start := after;
  IF type = idgen_catalog.id_type() THEN
    -- Without the cast, anyone's operator on a domain would fit better.
    key := key || '::' || type;
    home := (pg_identify_object('pg_type'::regclass, type, 0)).schema;
  ELSIF sorting <> 0 THEN
    IF NOT idgen_catalog.keeps_order(sorting, generator) THEN
      key := key || ' COLLATE pg_catalog."C"';
    END IF;
    start := idgen_catalog.respelled(after, generator, prefix);
  ELSIF octet_length(after) > 1024 THEN
    -- The type's own error would quote all of it.
    PERFORM idgen_catalog.refuse_start(col, after);
  END IF;
  is_respelled := start COLLATE "C" IS DISTINCT FROM after;
END $$;

-- The rows whose key compares so with the value, or all that have a key.
CREATE OR REPLACE FUNCTION idgen_catalog.rows_sql(tbl regclass, key text, home text, comparison text, value text) RETURNS text
  LANGUAGE sql STABLE
  RETURN format(CASE WHEN value IS NULL THEN 'FROM %s t WHERE %s IS NOT NULL' ELSE 'FROM %s t WHERE %s OPERATOR(%s.%s) %L' END,
                tbl, key, home, comparison, value);

-- To be called after the highest id has been seen: that may be of a lease, or in a partition, that is new.
CREATE OR REPLACE FUNCTION idgen_catalog.settle(tbl regclass, col name, generator text, prefix text, top text) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  inlets oid[];
BEGIN
  IF generator IN ('idgen_next', 'idgen_url') THEN
    IF idgen_catalog.has_leased() THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'A session has been leased, so high-low ids do not come in order.');
    END IF;
  ELSIF generator IN ('idgen_uuid7', 'idgen_typeid', 'idgen_ulid') AND top IS NOT NULL THEN
    IF idgen_catalog.is_out_of_reach(top, generator, prefix) THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, format('It holds "%s", which is above the ids that its default gives.', idgen_catalog.quotable(top)));
    END IF;
  END IF;
  IF top IS NULL THEN
    RETURN false;
  END IF;
  SELECT CASE WHEN relhassubclass OR relispartition THEN idgen_catalog.inlets_of(tbl) ELSE ARRAY[oid] END INTO inlets FROM pg_class WHERE oid = tbl;
  -- A first look, which costs less.
  IF NOT FOUND OR EXISTS (SELECT FROM pg_lock_status() WHERE relation = ANY (inlets) AND mode <> 'AccessShareLock') THEN
    PERFORM idgen_catalog.await_writers(tbl, inlets);
    -- It may have been dropped.
    PERFORM idgen_catalog.table_named(tbl);
  END IF;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_start(col name, after text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE invalid_text_representation USING MESSAGE = format('"%s" is no id of column "%s"', idgen_catalog.quotable(after), col),
    HINT = 'Pass that of the last row that was read, or NULL to read from the start.';
END $$;

-- Policies must find their names on the caller's search_path. So this sets none, and uses no name without its schema.
CREATE OR REPLACE FUNCTION @extschema@.idgen_rows_after(tbl anyelement, after text, max_rows integer DEFAULT 1000, col name DEFAULT NULL)
  RETURNS SETOF anyelement LANGUAGE plpgsql AS $$
DECLARE
  r pg_catalog.record := idgen_catalog.reading_of(pg_catalog.pg_typeof(tbl), after COLLATE pg_catalog."C", max_rows, col);
  stored pg_catalog.bool;
  top pg_catalog.text;
BEGIN
  -- The rollback gives up the table's lock.
  BEGIN
    IF r.is_respelled THEN
      -- A row that brought a spelling of its own has its place by that.
      EXECUTE pg_catalog.format('SELECT true %s LIMIT 1', idgen_catalog.rows_sql(r.tbl, r.key, r.home, '=', after)) INTO stored;
      after := CASE WHEN stored THEN after ELSE coalesce(r.start, idgen_catalog.refuse_start(r.col, after)) END;
    END IF;
    EXECUTE pg_catalog.format('SELECT %s %s ORDER BY 1 DESC LIMIT 1', r.key, idgen_catalog.rows_sql(r.tbl, r.key, r.home, '>', after))
      INTO top;
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
  IF idgen_catalog.settle(r.tbl, r.col, r.generator, r.prefix, top COLLATE pg_catalog."C") THEN
    -- Seeing a range, the planner could expect few rows, and sort all that are still to be read.
    RETURN QUERY EXECUTE pg_catalog.format(
      'SELECT %s %s AND (%s OPERATOR(%s.<=) %L) IS TRUE ORDER BY %3$s FETCH FIRST %6$s ROWS WITH TIES',
      r.columns, idgen_catalog.rows_sql(r.tbl, r.key, r.home, '>', after), r.key, r.home, top, max_rows);
  END IF;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_rows_after(anyelement, text, integer, name) IS
  'the next rows of a table in order, once no lower id can still commit';

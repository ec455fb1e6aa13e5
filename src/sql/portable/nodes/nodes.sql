CREATE OR REPLACE VIEW idgen_catalog.here AS
  SELECT (pg_control_system()).system_identifier AS system_id, oid AS database
    FROM pg_database WHERE datname = current_database();

CREATE OR REPLACE FUNCTION idgen_catalog.own_node() RETURNS integer
  LANGUAGE sql STABLE PARALLEL RESTRICTED
  RETURN (SELECT node FROM idgen_catalog.node JOIN idgen_catalog.here USING (system_id, database));

-- The number whose sessions it uses, which is 0 if it has none. An old snapshot sees this as it is now.
CREATE OR REPLACE FUNCTION idgen_catalog.reading_node() RETURNS integer
  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT CASE last_value WHEN idgen_catalog.field_size() THEN 0 ELSE last_value / 1679616 - 1 END
            FROM idgen_catalog.session_end);
END $$;

-- The same, if the database may draw.
CREATE OR REPLACE FUNCTION idgen_catalog.drawing_node(caller text) RETURNS integer
  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_numbered constant boolean := EXISTS (SELECT FROM idgen_catalog.node);
  number constant integer := idgen_catalog.reading_node();
BEGIN
  PERFORM idgen_catalog.require_privileges();
  IF current_setting('transaction_read_only') = 'on' THEN
    RAISE read_only_sql_transaction USING
      MESSAGE = format('cannot execute %s in a read-only transaction', caller);
  ELSIF is_numbered AND idgen_catalog.own_node() IS NULL THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('cannot execute %s in a copy of node %s until idgen_set_node numbers it',
                       caller, number),
      HINT = format('Run SELECT idgen_set_node(%s) if this database replaces that node, or give it '
                    'an unused number.', number);
  END IF;
  RETURN number;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.current_node(caller idgen_catalog.caller) RETURNS integer
  LANGUAGE sql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN idgen_catalog.require_right(caller, 'admin', 'idgen_current_node()') THEN idgen_catalog.own_node() END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_current_node() RETURNS integer
  LANGUAGE sql STABLE PARALLEL RESTRICTED RETURN idgen_catalog.current_node(idgen_catalog.me());

-- Unlike a SELECT, this fails under a snapshot that is too old to see the row.
CREATE OR REPLACE FUNCTION idgen_catalog.raise_earlier_frontier(ending bigint, lowest bigint) RETURNS bigint
  LANGUAGE sql
BEGIN ATOMIC
  INSERT INTO idgen_catalog.earlier_frontier AS f VALUES (ending, lowest)
  ON CONFLICT (session_end) DO UPDATE SET session = greatest(f.session, lowest) RETURNING session;
END;

-- RESTART, unlike setval, takes effect as the transaction commits.
CREATE OR REPLACE FUNCTION idgen_catalog.set_node(caller idgen_catalog.caller, node integer) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'admin', 'idgen_set_node(integer)');
  new_end constant bigint := (idgen_catalog.in_range('node', node, 0, 1023) + 1) * 1679616;
  old_end bigint;
  frontier bigint;
BEGIN
  PERFORM idgen_catalog.exclude_others('idgen_catalog.cursor');
  SELECT last_value INTO old_end FROM idgen_catalog.session_end;
  PERFORM idgen_catalog.raise_earlier_frontier(old_end, idgen_catalog.next_session());
  -- With no number, the database may have used any session below its frontier.
  frontier := greatest(idgen_catalog.raise_earlier_frontier(new_end, new_end - 1679616),
                       idgen_catalog.raise_earlier_frontier(idgen_catalog.field_size(), 1));
  PERFORM idgen_catalog.require_sessions(frontier, new_end);
  IF new_end <> old_end OR idgen_catalog.own_node() IS NULL THEN
    EXECUTE format('ALTER SEQUENCE idgen_catalog.cursor RESTART;'
                   'ALTER SEQUENCE idgen_catalog.frontier RESTART %1$s;'
                   'ALTER SEQUENCE idgen_catalog.retired_below RESTART %1$s;'
                   'ALTER SEQUENCE idgen_catalog.session_end RESTART %2$s', frontier, new_end);
  END IF;
  -- Later than all others, whatever the clock has done.
  INSERT INTO idgen_catalog.node
  SELECT set_node.node, *, greatest(now(), (SELECT max(since) + '1 us' FROM idgen_catalog.node))
    FROM idgen_catalog.here
  ON CONFLICT (system_id, database) DO UPDATE SET node = EXCLUDED.node, since = EXCLUDED.since;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_set_node(node integer) RETURNS void
  LANGUAGE sql RETURN idgen_catalog.set_node(idgen_catalog.me(), node);

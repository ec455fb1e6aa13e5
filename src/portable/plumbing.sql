-- What stands in for the native edition's locks, its waits for the disk and its view of the caller.
--
-- Every PL/pgSQL function fixes its search_path, even one that runs with the caller's rights: it is
-- compiled once in a connection, and may next be called by one that runs as idgen's owner.

CREATE FUNCTION idgen_catalog.owner() RETURNS regrole
  LANGUAGE sql STABLE RETURN (SELECT nspowner FROM pg_namespace WHERE nspname = 'idgen_catalog');

-- A restore without privileges leaves every function open to all, so these close themselves.
CREATE FUNCTION idgen_catalog.require_privileges() RETURNS void
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT has_schema_privilege('public', 'idgen_catalog', 'USAGE') THEN
    IF NOT pg_has_role(session_user, idgen_catalog.owner(), 'MEMBER') THEN
      RAISE insufficient_privilege USING MESSAGE = 'idgen was restored without its privileges',
        HINT = 'As its owner, run SELECT idgen_catalog.reset_privileges().';
    END IF;
  END IF;
END $$;

-- Until the enclosing block fails. Callers end that block by raising SQLSTATE IDGEN, so the lock is
-- short and cannot leak, while setval and variables outlive the rollback.
CREATE FUNCTION idgen_catalog.lock_briefly(seq regclass) RETURNS void
  LANGUAGE sql RETURN pg_advisory_xact_lock(1768187749, seq::oid::integer);

-- Waits for the transactions that have used the sequence, and keeps all others out of it.
CREATE FUNCTION idgen_catalog.exclude_others(seq regclass) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format('ALTER SEQUENCE %s OWNER TO %s', seq,
                 (SELECT relowner::regrole FROM pg_class WHERE oid = seq));
END $$;

-- nextval logs once in 32 values, and a commit waits for the disk only if its transaction has
-- logged something. A setval of this sequence always does.
CREATE SEQUENCE idgen_catalog.flush;

CREATE FUNCTION idgen_catalog.prepare_transaction(caller text) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.drawing_node(caller), setval('idgen_catalog.flush', 1),
          set_config('idgen_portable.prepared', 'on', true);
  RETURN true;
END $$;

-- For values that are meant to leave the database.
CREATE FUNCTION idgen_catalog.commit_to_disk() RETURNS text
  LANGUAGE sql RETURN CASE WHEN current_setting('synchronous_commit') = 'off'
                        THEN set_config('synchronous_commit', 'local', true) END;

-- True, once the transaction may draw and will commit what it draws.
CREATE FUNCTION idgen_catalog.ready_for(caller text) RETURNS boolean
  LANGUAGE sql RETURN CASE WHEN current_setting('idgen_portable.prepared', true) = 'on' THEN true
                           ELSE idgen_catalog.prepare_transaction(caller) END;

-- A function that runs as its owner cannot see who called it. Only that role can make a value of
-- this domain, which is good for one statement.
CREATE FUNCTION idgen_catalog.statement_tag() RETURNS text
  LANGUAGE sql STABLE RETURN extract(epoch FROM statement_timestamp())::text || ' ';
CREATE DOMAIN idgen_catalog.caller AS text
  CHECK (VALUE = extract(epoch FROM statement_timestamp())::text || ' ' || current_user);

CREATE FUNCTION idgen_catalog.me() RETURNS idgen_catalog.caller
  LANGUAGE sql RETURN idgen_catalog.statement_tag() || current_user;

CREATE FUNCTION idgen_catalog.role_of(caller idgen_catalog.caller) RETURNS oid
  LANGUAGE sql STABLE
  RETURN (SELECT oid FROM pg_roles WHERE idgen_catalog.statement_tag() || rolname = caller);

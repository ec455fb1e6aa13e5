CREATE OR REPLACE VIEW idgen_catalog.waiting AS
  SELECT * FROM idgen_catalog.parked
   WHERE ticket > (SELECT last_value FROM idgen_catalog.served)
     AND session >= (SELECT last_value FROM idgen_catalog.retired_below)
     AND session < (SELECT last_value FROM idgen_catalog.frontier);

CREATE OR REPLACE FUNCTION idgen_catalog.lease_session(
    caller idgen_catalog.caller, holder text, OUT session bigint, OUT next_counter bigint, OUT token uuid)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_lease(text)');
  claimed bigint;
BEGIN
  holder := idgen_catalog.limited('holder', coalesce(holder, ''), 1024);
  PERFORM idgen_catalog.ready_for('idgen_lease()'), idgen_catalog.commit_to_disk();
  BEGIN
    PERFORM idgen_catalog.lock_sessions();
    -- Not one that this transaction has parked: a rollback would revive its token.
    SELECT w.ticket, w.session, w.next_counter INTO claimed, session, next_counter
      FROM idgen_catalog.waiting w WHERE parked_by <> pg_current_xact_id() ORDER BY ticket LIMIT 1;
    IF FOUND THEN
      PERFORM setval('idgen_catalog.served', claimed);
    ELSE
      SELECT idgen_catalog.take_session(), 0 INTO session, next_counter;
    END IF;
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;

  -- Under an older snapshot, a row that another lease has cleared would be a serialization failure.
  IF current_setting('transaction_isolation') = 'read committed' THEN
    DELETE FROM idgen_catalog.parked WHERE ticket IN (
      SELECT ticket FROM idgen_catalog.parked WHERE ticket <= claimed FOR UPDATE SKIP LOCKED);
  END IF;
  token := gen_random_uuid();
  INSERT INTO idgen_catalog.lease VALUES (token, session, next_counter, clock_timestamp(), holder);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_lease(
    holder text DEFAULT current_setting('application_name'),
    OUT session bigint,
    OUT next_counter bigint,
    OUT token uuid)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.lease_session(idgen_catalog.me(), holder);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.release_session(
    caller idgen_catalog.caller, token uuid, next_counter bigint) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_release(uuid, bigint)');
  ended idgen_catalog.lease;
BEGIN
  PERFORM idgen_catalog.require_given('next_counter', next_counter IS NOT NULL);
  DELETE FROM idgen_catalog.lease l WHERE l.token = release_session.token RETURNING l.* INTO ended;
  IF NOT FOUND THEN
    RETURN false;
  ELSIF idgen_catalog.in_range('counter', next_counter, ended.next_counter, idgen_catalog.field_size(), '22023')
        < idgen_catalog.field_size() THEN
    INSERT INTO idgen_catalog.parked VALUES (nextval('idgen_catalog.tickets'), ended.session,
                                             next_counter, clock_timestamp(), pg_current_xact_id());
  END IF;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_release(token uuid, next_counter bigint) RETURNS boolean
  LANGUAGE sql RETURN idgen_catalog.release_session(idgen_catalog.me(), token, next_counter);

CREATE OR REPLACE VIEW @extschema@.idgen_sessions WITH (security_barrier) AS
  SELECT * FROM (
    SELECT (last_value + 1) / 4000000000 AS session, (last_value + 1) % 4000000000 AS next_counter,
           'server' AS state, NULL::text AS holder, NULL::timestamptz AS since
      FROM idgen_catalog.cursor WHERE (last_value + 1) % 4000000000 < idgen_catalog.field_size()
    UNION ALL SELECT session, next_counter, 'leased', holder, since FROM idgen_catalog.lease
    UNION ALL SELECT session, next_counter, 'parked', NULL, since FROM idgen_catalog.waiting
    UNION ALL SELECT last_value, 0, 'frontier', NULL, NULL FROM idgen_catalog.frontier) sessions
   WHERE idgen_catalog.require_monitor('view idgen_sessions') ORDER BY session;

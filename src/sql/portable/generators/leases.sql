-- Under SERIALIZABLE, a search of these small tables would conflict with every other lease and release.
-- An insert that meets a row finds it with no predicate lock, and so does a scan by ctid. Where there is
-- no row, it leaves a stand-in with session -1, which the caller takes away.

CREATE OR REPLACE VIEW idgen_catalog.waiting AS
  SELECT * FROM idgen_catalog.parked
   WHERE ticket > (SELECT last_value FROM idgen_catalog.served)
     AND session >= (SELECT idgen_catalog.first_unretired()) AND session < (SELECT idgen_catalog.next_session());

-- NULL if another transaction has the row, or the snapshot is too old for it.
CREATE OR REPLACE FUNCTION idgen_catalog.take_parked(wanted bigint) RETURNS idgen_catalog.parked
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '1ms' SET enable_seqscan = off SET jit = off AS $$
DECLARE
  place tid;
  taken idgen_catalog.parked;
BEGIN
  INSERT INTO idgen_catalog.parked AS p VALUES (wanted, -1, 0, now(), '0')
  ON CONFLICT (ticket) DO UPDATE SET since = p.since RETURNING ctid INTO place;
  DELETE FROM idgen_catalog.parked WHERE ctid = place RETURNING * INTO taken;
  RETURN taken;
EXCEPTION WHEN serialization_failure OR lock_not_available THEN
  RETURN NULL;
END $$;

-- Under the lock. Serves the queue up to its first session that can be leased, if it gets that far.
CREATE OR REPLACE FUNCTION idgen_catalog.serve_parked() RETURNS idgen_catalog.parked
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_bitmapscan = off
  SET jit = off AS $$
DECLARE
  served bigint := (SELECT last_value FROM idgen_catalog.served);
  head idgen_catalog.parked;
BEGIN
  FOR step IN 1 .. 1000 LOOP
    IF current_setting('transaction_isolation') <> 'serializable' THEN
      SELECT * INTO head FROM idgen_catalog.parked WHERE ticket > served ORDER BY ticket LIMIT 1;
    ELSE
      head := CASE WHEN served < pg_sequence_last_value('idgen_catalog.tickets') THEN idgen_catalog.take_parked(served + 1) END;
    END IF;
    -- Not one that this transaction has parked: a rollback would revive its token.
    EXIT WHEN head.ticket IS NULL OR head.parked_by = pg_current_xact_id();
    served := setval('idgen_catalog.served', head.ticket);
    IF head.session >= idgen_catalog.first_unretired() AND head.session < idgen_catalog.next_session() THEN
      RETURN head;
    END IF;
  END LOOP;
  RETURN NULL;
END $$;

-- Those that were passed over, or claimed by a lease that rolled back. Once in a transaction, which would
-- otherwise walk through all that it has deleted.
CREATE OR REPLACE FUNCTION idgen_catalog.sweep_parked() RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_setting('transaction_isolation') <> 'serializable'
     AND current_setting('idgen_portable.swept', true) IS DISTINCT FROM 'on' THEN
    PERFORM set_config('idgen_portable.swept', 'on', true);
    BEGIN
      DELETE FROM idgen_catalog.parked WHERE ticket = ANY (ARRAY(
        SELECT ticket FROM idgen_catalog.parked WHERE ticket <= (SELECT last_value FROM idgen_catalog.served) FOR UPDATE SKIP LOCKED));
    EXCEPTION WHEN serialization_failure THEN
    END;
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.lease_session(
    caller idgen_catalog.caller, holder text, OUT session bigint, OUT next_counter bigint, OUT token uuid)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_lease(text)');
  claimed idgen_catalog.parked;
BEGIN
  holder := idgen_catalog.limited('holder', coalesce(holder, ''), 1024);
  PERFORM idgen_catalog.ready_for('idgen_lease()'), idgen_catalog.commit_to_disk();
  BEGIN
    PERFORM idgen_catalog.lock_sessions();
    claimed := idgen_catalog.serve_parked();
    session := coalesce(claimed.session, idgen_catalog.take_session());
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
  PERFORM idgen_catalog.take_parked(claimed.ticket) WHERE claimed.ticket IS NOT NULL;
  PERFORM idgen_catalog.sweep_parked();
  next_counter := coalesce(claimed.next_counter, 0);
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
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_release(uuid, bigint)');
  place tid;
  ended idgen_catalog.lease;
BEGIN
  PERFORM idgen_catalog.require_given('next_counter', next_counter IS NOT NULL);
  INSERT INTO idgen_catalog.lease AS l SELECT token, -1, 0, now(), '' WHERE token IS NOT NULL
  ON CONFLICT ON CONSTRAINT lease_pkey DO UPDATE SET since = l.since RETURNING l.ctid INTO place;
  DELETE FROM idgen_catalog.lease l WHERE l.ctid = place RETURNING l.* INTO ended;
  IF coalesce(ended.session, -1) < 0 THEN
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

-- As the next draw will find them, also after a promotion.
CREATE OR REPLACE FUNCTION idgen_catalog.session_rows()
  RETURNS TABLE (session bigint, next_counter bigint, state text, holder text, since timestamptz)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT * FROM (
    SELECT upcoming / 4000000000, upcoming % 4000000000, 'server', NULL::text, NULL::timestamptz
      FROM (SELECT idgen_catalog.last_drawn() + 1) cursor (upcoming) WHERE idgen_catalog.is_in_session(upcoming)
    UNION ALL SELECT session, next_counter, 'parked', NULL, since FROM idgen_catalog.waiting) usable
   WHERE (SELECT idgen_catalog.lost_sessions()) IS NULL
  UNION ALL SELECT session, next_counter, 'leased', holder, since FROM idgen_catalog.lease
  UNION ALL SELECT idgen_catalog.frontier_now(), 0, 'frontier', NULL, NULL;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.sessions(caller idgen_catalog.caller)
  RETURNS TABLE (session bigint, next_counter bigint, state text, holder text, since timestamptz)
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'monitor', 'view idgen_sessions');
  SELECT * FROM idgen_catalog.session_rows();
END;

CREATE OR REPLACE VIEW @extschema@.idgen_sessions WITH (security_barrier) AS
  SELECT * FROM idgen_catalog.sessions(idgen_catalog.me()) ORDER BY session;

-- It takes a first look, since listing the sessions takes as long as reading two thousand rows.
CREATE OR REPLACE FUNCTION idgen_catalog.has_leased() RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  frontier constant bigint := (SELECT idgen_catalog.session_in(last_value) FROM idgen_catalog.frontier);
  upcoming constant bigint := idgen_catalog.last_drawn() + 1;
BEGIN
  IF frontier > upcoming / 4000000000 + 1 AND idgen_catalog.is_in_session(upcoming) OR EXISTS (SELECT FROM idgen_catalog.lease)
     OR EXISTS (SELECT FROM idgen_catalog.parked) THEN
    RETURN (SELECT has_begun FROM idgen_catalog.leasing);
  END IF;
  RETURN false;
END $$;

-- Waiting for the transactions that are writing a table. SQL has no lock that waits for them without
-- keeping others out, so this polls.

-- A partition that is still being added is not among the inlets. Whoever adds it holds the lock that a
-- vacuum takes on its parent, and an exclusive one on the partition.
CREATE OR REPLACE FUNCTION idgen_catalog.writers_of(inlets oid[]) RETURNS TABLE (transaction text, pid integer)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT virtualtransaction, pid FROM pg_lock_status()
   WHERE locktype = 'relation' AND granted AND (pid IS DISTINCT FROM pg_backend_pid())
     AND (mode = 'AccessExclusiveLock' OR mode IN ('RowExclusiveLock', 'ShareUpdateExclusiveLock') AND relation = ANY (inlets))
     AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
   GROUP BY 1, 2 HAVING bool_or(mode = 'RowExclusiveLock') OR min(mode) <> max(mode);
END;

-- The server cannot see a wait that polls. So a reader shows whom it awaits by an advisory lock.
CREATE OR REPLACE FUNCTION idgen_catalog.awaiting_key() RETURNS integer
  LANGUAGE sql IMMUTABLE RETURN 1768187750;

CREATE OR REPLACE FUNCTION idgen_catalog.is_awaited_by(pids integer[]) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN pg_backend_pid() IN (
    WITH RECURSIVE shown AS MATERIALIZED (
      SELECT pid, objid::integer AS other FROM pg_lock_status() WHERE locktype = 'advisory' AND (classid, objsubid) = (idgen_catalog.awaiting_key(), 2)
    ), awaited (pid) AS (
      SELECT unnest(pids)
      UNION SELECT unnest(pg_blocking_pids(a.pid) || ARRAY(SELECT other FROM shown WHERE shown.pid = a.pid)) FROM awaited a)
    SELECT pid FROM awaited WHERE pid IS NOT NULL);
END $$;

-- Only for those that are writing now. A transaction keeps its virtual id when it is prepared.
CREATE OR REPLACE FUNCTION idgen_catalog.await_writers(tbl regclass, inlets oid[]) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  since constant timestamptz := clock_timestamp();
  awaited text[];
  pids integer[];
  waited interval;
  detail text;
BEGIN
  LOOP
    SELECT array_agg(transaction), array_agg(pid) INTO awaited, pids
      FROM idgen_catalog.writers_of(inlets) WHERE awaited IS NULL OR transaction = ANY (awaited);
    EXIT WHEN awaited IS NULL;
    waited := clock_timestamp() - since;
    detail := format('Table %s is being written by %s.', tbl, (
      SELECT string_agg(DISTINCT coalesce('process ' || pid, 'a prepared transaction'), ', ') FROM unnest(pids) pid));
    IF waited > nullif(current_setting('lock_timeout')::interval, '0') THEN
      RAISE lock_not_available USING MESSAGE = 'canceling statement due to lock timeout', DETAIL = detail;
    ELSIF waited > current_setting('deadlock_timeout')::interval AND idgen_catalog.is_awaited_by(pids) THEN
      RAISE deadlock_detected USING MESSAGE = 'deadlock detected', DETAIL = detail || ' A writer is waiting for this transaction.',
        HINT = 'Roll back and call again, before the transaction takes any lock that the table''s writers need.';
    END IF;
    BEGIN
      PERFORM pg_try_advisory_xact_lock_shared(idgen_catalog.awaiting_key(), pid) FROM unnest(pids) pid;
      PERFORM pg_sleep(least(0.001 + extract(epoch FROM waited) / 8, 0.05));
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END LOOP;
END $$;

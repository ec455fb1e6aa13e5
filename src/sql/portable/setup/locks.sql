-- Until the enclosing block fails. Callers end that block by raising SQLSTATE IDGEN, so the lock is
-- short and cannot leak, while setval and variables outlive the rollback.
CREATE OR REPLACE FUNCTION idgen_catalog.lock_briefly(seq regclass) RETURNS void
  LANGUAGE sql RETURN pg_advisory_xact_lock(1768187749, seq::oid::integer);

-- Waits for the transactions that have used the sequence, and keeps all others out of it.
CREATE OR REPLACE FUNCTION idgen_catalog.exclude_others(seq regclass) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format('ALTER SEQUENCE %s OWNER TO %s', seq,
                 (SELECT relowner::regrole FROM pg_class WHERE oid = seq));
END $$;

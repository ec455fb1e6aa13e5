-- Applications lock in any order, so no order of ours avoids every deadlock. The code waits for one lock
-- while it holds none. For each other it waits only so long that no deadlock is reported to anybody,
-- and then lets go of all and begins with that one. It is printed, so it calls nothing of idgen's.
CREATE OR REPLACE FUNCTION idgen_catalog.locking_code(statements text[]) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN format($code$DECLARE
  locks constant pg_catalog.text[] := ARRAY[
    %s];
  patience constant pg_catalog.text := current_setting('lock_timeout');
  deadline constant timestamp with time zone := clock_timestamp() + nullif(patience, '0')::interval;
  grace constant interval := current_setting('deadlock_timeout');
  busy integer := 1;
BEGIN
  FOR attempt IN 1 .. 100 LOOP
    BEGIN
      EXECUTE locks[busy];
      PERFORM set_config('lock_timeout', greatest(1, floor(500 * extract(epoch FROM least(
                grace / CASE attempt %% 5 WHEN 0 THEN 1 ELSE 20 END, min(waitstart) + grace - clock_timestamp()))))::text, true)
         FROM pg_locks WHERE waitstart > clock_timestamp() - grace;
      FOR n IN 1 .. cardinality(locks) LOOP
        busy := n;
        EXECUTE locks[n];
      END LOOP;
      EXIT;
    EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
      IF attempt = 100 OR clock_timestamp() >= deadline THEN
        RAISE lock_not_available USING MESSAGE = 'could not obtain all locks at once',
          DETAIL = format('The last to fail was %%s.', locks[busy]),
          HINT = 'Nothing has changed. Run this again while the application pauses.';
      END IF;
    END;
  END LOOP;
  PERFORM set_config('lock_timeout', patience, true);
END;$code$, (SELECT string_agg(quote_literal(statement), E',\n    ') FROM unnest(statements) statement));
END $$;
COMMENT ON FUNCTION idgen_catalog.locking_code(text[]) IS 'a PL/pgSQL block that takes the locks of these statements';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_locks(plan idgen_catalog.adopt_plan) RETURNS text[]
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN ARRAY(
    WITH wanted (oid) AS (
      SELECT tbl FROM unnest(plan.columns) WHERE is_key OR changes_type
      UNION SELECT host FROM unnest(plan.dependents)
      UNION SELECT confrelid FROM unnest(plan.dependents) JOIN pg_constraint k ON (catalog, id) = (k.tableoid, k.oid)
             WHERE has_table_privilege(nullif(confrelid, 0), 'UPDATE, DELETE, TRUNCATE')
      UNION SELECT idgen_catalog.adopt_altered_sequences(plan)
    )
    -- LOCK takes no sequence or materialized view, and with a view it would take all that the view reads.
    SELECT CASE WHEN relkind = 'S' THEN format('ALTER SEQUENCE %s %s', c.oid::regclass, CASE WHEN seqcycle THEN 'CYCLE' ELSE 'NO CYCLE' END)
                WHEN relkind IN ('v', 'm') THEN format('ALTER TABLE %s OWNER TO %s', c.oid::regclass, relowner::regrole)
                ELSE format('LOCK TABLE %s', c.oid::regclass) END
      FROM wanted JOIN pg_class c USING (oid) LEFT JOIN pg_sequence ON seqrelid = c.oid WHERE relkind <> 'f'
     ORDER BY strpos('vmrpS', relkind::text), c.oid::regclass::text COLLATE "C");
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_locks(idgen_catalog.adopt_plan) IS 'statements that only lock what an adoption changes';

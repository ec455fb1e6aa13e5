COMMENT ON FUNCTION @extschema@.idgen_set_node(integer) IS 'numbers this database, from commit on';
COMMENT ON FUNCTION @extschema@.idgen_current_node() IS 'this database''s node number, or NULL';

-- Citus keeps the rows of these tables in shards, and gives each worker a range of these sequences.
CREATE OR REPLACE FUNCTION idgen_catalog.citus_relations(among oid[]) RETURNS SETOF regclass
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL THEN
    RETURN QUERY SELECT logicalrelid FROM pg_dist_partition WHERE logicalrelid = ANY (among)
           UNION SELECT objid::regclass FROM pg_dist_object WHERE classid = 'pg_class'::regclass AND objid = ANY (among);
  END IF;
END $$;

-- All its tables but the local ones, whose only shard is on the coordinator.
CREATE OR REPLACE FUNCTION idgen_catalog.is_on_citus_workers(tbl regclass) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM idgen_catalog.citus_relations(ARRAY[tbl::oid])) THEN
    RETURN false;
  END IF;
  RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = tbl AND (partmethod <> 'n' OR colocationid <> 0));
END $$;

-- Citus sends a query to its workers, but no call that takes a key or a right away, and what it sends on request is
-- not rolled back. So the coordinator goes last. `holdings` is a query for what a worker must no longer have.
CREATE OR REPLACE FUNCTION idgen_catalog.require_workers_first(problem text, holdings text, call text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  worker record;
BEGIN
  IF to_regclass('pg_catalog.pg_dist_local_group') IS NULL THEN
    RETURN;
  ELSIF EXISTS (SELECT FROM pg_dist_local_group WHERE groupid <> 0) THEN
    RETURN;
  END IF;
  FOR worker IN SELECT * FROM run_command_on_workers(format('SELECT EXISTS (%s)', holdings)) WHERE result <> 'f' LOOP
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('%s while a Citus worker may have it', problem),
      DETAIL = format('Worker %s:%s %s', worker.nodename, worker.nodeport,
                      CASE WHEN worker.success THEN 'has it.' ELSE 'could not be asked: ' || worker.result END),
      HINT = format('First run: SELECT * FROM run_command_on_workers(%L);', format('SELECT %s.%s', idgen_catalog.home(), call));
  END LOOP;
END $$;

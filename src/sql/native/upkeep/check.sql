-- This runs as a superuser, so it calls nothing in the extension's schema, which its owner may swap.
CREATE OR REPLACE FUNCTION idgen_catalog.check_setup(
    copied_from integer, numbered boolean, citus_worker boolean, numbering text)
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
WITH RECURSIVE id_type (oid) AS (
  SELECT idgen_catalog.id_type()::oid
  UNION SELECT t.oid FROM pg_type t JOIN id_type i ON i.oid IN (t.typbasetype, t.typelem)
), shard (parent, oid) AS (
  SELECT partrelid, partrelid FROM pg_partitioned_table JOIN pg_opclass c ON c.oid = partclass[0]
   WHERE opcnamespace = (SELECT idgen_catalog.home()) AND opcname ~ '^idgen_.*modulo_ops$'
  UNION SELECT parent, inhrelid FROM shard JOIN pg_inherits ON inhparent = shard.oid
), server AS (
  SELECT s.srvname, (SELECT option_value FROM pg_options_to_table(s.srvoptions)
                      WHERE option_name = 'extensions') AS extensions
    FROM pg_foreign_server s
    JOIN pg_foreign_data_wrapper w ON w.oid = s.srvfdw
    JOIN pg_proc p ON p.oid = w.fdwhandler AND p.proname = 'postgres_fdw_handler'
   WHERE s.oid IN (SELECT ftserver FROM pg_foreign_table
                    WHERE ftrelid IN (SELECT oid FROM shard) OR ftrelid IN (
                      SELECT attrelid FROM pg_attribute WHERE atttypid IN (TABLE id_type)))
), scan AS (
  SELECT parent, count(DISTINCT shard.oid) + count(indexrelid) AS locks
    FROM shard LEFT JOIN pg_index ON indrelid = shard.oid GROUP BY parent
), lock_need AS (
  -- One transaction over all sharded tables, while a quarter of the connections scan the largest.
  SELECT (array_agg(parent ORDER BY locks DESC))[1] AS largest, max(locks) AS locks,
         ceil(sum(locks) / current_setting('max_connections')::integer + max(locks) / 4.0) AS setting
    FROM scan
)
SELECT * FROM idgen_catalog.check_node(copied_from, numbered, citus_worker,
                                       EXISTS (SELECT FROM shard JOIN pg_foreign_table ON ftrelid = shard.oid), numbering)
UNION ALL
SELECT 'warning', quote_ident(srvname),
       'the foreign server lacks extensions ''idgen'', so conditions on ids are not sent to it',
       format('ALTER SERVER %I OPTIONS (%s extensions %L);', srvname,
              CASE WHEN extensions IS NULL THEN 'ADD' ELSE 'SET' END,
              concat_ws(', ', nullif(trim(extensions), ''), 'idgen'))
  FROM server WHERE coalesce(extensions, '') !~* '(^|,)[[:space:]]*"?idgen"?[[:space:]]*(,|$)'
UNION ALL
SELECT 'warning', 'max_locks_per_transaction',
       format('max_locks_per_transaction is too low for the shards: a scan of %s takes %s locks',
              largest::regclass, locks),
       format('ALTER SYSTEM SET max_locks_per_transaction = %s; -- then restart the server',
              ceil(setting / 64) * 64)
  FROM lock_need WHERE setting > current_setting('max_locks_per_transaction')::integer
$$;
COMMENT ON FUNCTION idgen_catalog.check_setup(integer, boolean, boolean, text) IS
  'the findings of idgen_check about the node number, foreign servers and locks';

CREATE OR REPLACE FUNCTION @extschema@.idgen_check()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  AS 'MODULE_PATHNAME', 'guarded_idgen_check' LANGUAGE c VOLATILE
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;

-- Each client's first statement on a connection. It finds idgen, and answers with the SQL for all
-- that follows. See docs/reference/protocol.md.
WITH extension AS (
  SELECT extnamespace FROM pg_catalog.pg_extension WHERE extname OPERATOR(pg_catalog.=) 'idgen'),
home AS (
  SELECT extnamespace::pg_catalog.regnamespace AS place FROM extension
  UNION
  -- The portable edition's owner alone counts, since any role may give a function this name.
  SELECT pronamespace::pg_catalog.regnamespace FROM pg_catalog.pg_proc, pg_catalog.pg_namespace
  WHERE NOT EXISTS (SELECT FROM extension) AND proname OPERATOR(pg_catalog.=) 'idgen_lease'
    AND nspname OPERATOR(pg_catalog.=) 'idgen_catalog' AND proowner OPERATOR(pg_catalog.=) nspowner)
SELECT
  CASE count WHEN 1 THEN '' WHEN 0 THEN '42704' ELSE '42725' END AS sqlstate,
  CASE count WHEN 0 THEN 'idgen is not installed in this database'
    ELSE pg_catalog.concat('idgen is in several schemas: ', names) END AS message,
  -- Only in the simple protocol does a transaction's first statement begin together with it.
  pg_catalog.now() OPERATOR(pg_catalog.<>) pg_catalog.statement_timestamp() AS in_transaction,
  names AS schema,
  -- A LIMIT is worked out first. By the lock another connection finds the call, even behind a
  -- pooler. The setting lets the warning about a cancelled commit through.
  pg_catalog.format(' LIMIT (SELECT 1 FROM pg_catalog.pg_advisory_xact_lock_shared(1768187758, %s),
    pg_catalog.set_config(''client_min_messages'', ''warning'', true))', tag) AS call_ending,
  pg_catalog.concat('SELECT pid ', the_call) AS find_call,
  -- The pause keeps it from overtaking the call.
  pg_catalog.format('SELECT pg_catalog.pg_cancel_backend(pid) %s LIMIT (SELECT 1 FROM
    pg_catalog.set_config(''role'', ''none'', true), pg_catalog.pg_sleep(0.1))', the_call)
    AS cancel_call
FROM (SELECT pg_catalog.count(*), pg_catalog.string_agg(name, ', ' ORDER BY name) AS names
      FROM home, pg_catalog.concat(place) AS name) AS found,
  pg_catalog.hashtext(pg_catalog.gen_random_uuid()::pg_catalog.text) AS tag,
  pg_catalog.format('FROM pg_catalog.pg_locks WHERE (classid, objid) OPERATOR(pg_catalog.=) (%L, %L)',
    1768187758, tag) AS the_call

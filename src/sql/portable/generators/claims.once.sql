-- A count that a row may take, and the state of its series as it was held. It is passed on as text,
-- so its date is in Unix seconds: some DateStyles print a time that does not read back.
CREATE TYPE idgen_catalog.claim AS (
  number text, series text, period bigint, count bigint, last bigint, turn bigint, dated_at numeric,
  start_at bigint, seal bytea);

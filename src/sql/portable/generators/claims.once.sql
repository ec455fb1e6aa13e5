-- A count that a row may take, and the state of its series as it was held.
CREATE TYPE idgen_catalog.claim AS (
  number text, series text, period bigint, count bigint, last bigint, turn bigint, dated_at timestamptz,
  start_at bigint, seal bytea);

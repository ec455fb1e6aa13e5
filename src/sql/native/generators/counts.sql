-- The counts that a transaction keeps in memory, for SQL.

CREATE OR REPLACE FUNCTION idgen_catalog.own_count(series text, period bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_own_count' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_catalog.own_count(text, bigint) IS
  'a count that this transaction will write as it commits, or NULL';

-- Holds the series until commit, and leaves the count in its row, where SQL may change it.
CREATE OR REPLACE FUNCTION idgen_catalog.held_count(series text, period bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_held_count' LANGUAGE c VOLATILE STRICT;

CREATE OR REPLACE FUNCTION idgen_catalog.delete_series(series text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_gapless_drop' LANGUAGE c VOLATILE;
